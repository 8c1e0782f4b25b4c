"""What the tests of targets, formats and folders share. It reads files without ltcfit."""
import struct

import numpy as np

QUICK = ("--points", 1024, "--samples", 1024)
DXGI = {2: ("<f4", 4), 6: ("<f4", 3), 10: ("<f2", 4), 16: ("<f4", 2), 34: ("<f2", 2)}
FOUR_CC = {112: ("<f2", 2), 113: ("<f2", 4), 115: ("<f4", 2), 116: ("<f4", 4)}


def read_dds(path):
    """[layer or slice and row][column][channel], and the length of the header."""
    data = path.read_bytes()
    width, four_cc = struct.unpack_from("<I", data, 16)[0], data[84:88]
    header = 148 if four_cc == b"DX10" else 128
    kind, channels = DXGI[data[128]] if header == 148 else FOUR_CC[four_cc[0]]
    return np.frombuffer(data, kind, offset=header).reshape(-1, width, channels).astype(float), header


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def numbers(ltcfit, scratch, *words):
    """The textures of whatever ltcfit reads at these paths, by way of npy."""
    ltcfit("convert", *words, "--format", "npy", "-o", scratch)
    return {path.stem: np.load(path) for path in scratch.glob("*.npy")}


def assert_same_numbers(actual, expected, rounding=0.0):
    """`rounding` is a share of each channel's range."""
    assert actual.keys() == expected.keys() and expected
    for name, values in expected.items():
        flat = values.reshape(-1, values.shape[-1])
        assert actual[name].shape == values.shape
        assert (np.abs(actual[name] - values) <= rounding * (flat.max(axis=0) - flat.min(axis=0).clip(max=0))).all()
