"""Functions for an isolated process, which can import no models."""

import os


def spin(_data):
    while True:
        pass


def hoard(_data):
    return bytearray(2**30)


def crash(_data):
    raise KeyError


def environment(_data):
    print("Noise from a library.")
    return list(os.environ)
