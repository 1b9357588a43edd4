"""Tasks that misbehave, in a module that workers can import."""

import os
import time


def hang(part, progress):
    time.sleep(600)


def creep(seconds, part, progress):
    for tenth in range(10 * seconds):
        progress(tenth, 10 * seconds)
        time.sleep(0.1)


def die(stop, part, progress):
    os.kill(os.getpid(), stop)
