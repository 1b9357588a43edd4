"""The two ways in which messages reach a worker. `worker.py` has their other ends."""

import socket
import struct
from typing import Protocol

import zmq

POLL_MILLISECONDS = 100
"""After this long, `send` and `recv` give up and raise one of `NOT_YET`."""
NOT_YET = (BlockingIOError, zmq.Again)


class Channel(Protocol):
    """Carries whole messages."""

    def send(self, message: bytes, /) -> object: ...

    def recv(self) -> bytes: ...

    def close(self) -> None: ...


def zmq_channel(address: str) -> Channel:
    """For messages of any size."""
    channel: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.PAIR)
    channel.setsockopt(zmq.LINGER, 0)
    channel.setsockopt(zmq.RCVTIMEO, POLL_MILLISECONDS)
    channel.setsockopt(zmq.SNDTIMEO, POLL_MILLISECONDS)
    channel.bind(address)
    return channel


class SocketPair:
    """For messages that fit in one packet.

    ZMQ passes a message through a thread on either side, which takes longer than a game's step.
    """

    def __init__(self, longest_message: int) -> None:
        # The far end stays open here too. Otherwise a crash would read as an empty reply.
        self._socket, self.far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._buffer = memoryview(bytearray(longest_message))
        for end in (self._socket, self.far_end):
            end.setblocking(True)  # whatever the program's default timeout for sockets is
        timeval = struct.pack("ll", 0, 1000 * POLL_MILLISECONDS)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, timeval)

    @staticmethod
    def can_carry(longest_message: int) -> bool:
        """Whether this system's packets are that large. Linux's usual limit is 208 KB."""
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as probe:
            return longest_message + 1024 <= probe.getsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF)

    def send(self, message: bytes) -> None:
        self._socket.send(message)

    def recv(self) -> bytes:
        return self._buffer[: self._socket.recv_into(self._buffer)].tobytes()

    def close(self) -> None:
        self._socket.close()
        self.far_end.close()
