"""The process that hosts NetHack. It runs as a script, and imports nothing of the project."""

import ctypes
import os
import sys
import threading
import time

_WATCH_SECONDS = 0.1


def serve(library: str, address: str, longest_message: int) -> None:
    """Answer requests until the process is killed. `address` is ZMQ's, or "stdin" for a socket."""
    if address == "stdin":
        ctypes.CDLL(library).arena_serve_socket(0, longest_message)
        return

    import zmq

    arena_serve = ctypes.CDLL(library).arena_serve
    arena_serve.argtypes = (ctypes.c_char_p, ctypes.c_size_t, ctypes.c_char_p)
    arena_serve.restype = ctypes.c_size_t
    reply = ctypes.create_string_buffer(longest_message)
    socket = zmq.Context().socket(zmq.PAIR)
    socket.connect(address)
    while True:
        request = socket.recv()
        socket.send(ctypes.string_at(reply, arena_serve(request, len(request), reply)))


def exit_with(parent: int) -> None:
    """End the process once its parent is gone. ctypes lets this run even while NetHack hangs."""
    while os.getppid() == parent:
        time.sleep(_WATCH_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=exit_with, args=(int(sys.argv[1]),), daemon=True).start()
    serve(sys.argv[2], sys.argv[3], int(sys.argv[4]))
