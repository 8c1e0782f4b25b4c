"""One small table, its numbers, and copies of it for other programs to read."""
import re
import subprocess

import numpy as np
import pytest


class Table:
    """`texels` is [texture][row][column][channel], from the raw floats of a fit."""

    def __init__(self, ltcfit, source, folder):
        self.ltcfit, self.source, self.folder = ltcfit, source, folder
        self.texels = np.stack([np.fromfile(source / f"ltc_{i}.bin", "<f4").reshape(5, 7, 4) for i in (1, 2)])

    def write(self, form, encoding, *words):
        # The command is recorded in comments, so this path tries to end each kind.
        awkward = self.folder / "é \"q\" *" / "x\u2028#error ??" / "\n# name: y\n\\"
        awkward.parent.mkdir(parents=True)
        awkward.symlink_to(self.source)
        self.ltcfit("convert", awkward, "--format", form, "--encoding", encoding, *words, "-o", self.folder / "table")
        return self.folder / "table"

    @staticmethod
    def verify(stored, expected, encoding, text=""):
        """Compares what a reader got with the fit. UNORM codes go through the mapping that `text` states."""
        stored = np.asarray(stored, float).reshape(expected.shape)
        tolerance = np.maximum(abs(expected) * 2**-10, 2**-14) if encoding == "half" else 0
        if encoding == "float":
            stored = stored.astype(np.float32)
        if encoding.startswith("unorm"):
            scale, bias = (np.array(part.split(), float) for part in
                           re.search(r"bias; scale ([-+.e\d ]+); bias ([-+.e\d ]+)", text).groups())
            top = 2 ** int(encoding[5:]) - 1
            stored, tolerance = stored / top * scale + bias, 1.01 * scale / top
        assert (abs(stored - expected) <= tolerance).all()


@pytest.fixture
def table(ltcfit, fitted, tmp_path):
    # A mirror's texels may be moved to stay regular in halves, and a diffuse BRDF has none.
    words = ("--brdf", "disney-diffuse", "--size", "7x5", "--format", "raw", "--encoding", "float")
    return Table(ltcfit, fitted(*words), tmp_path)


@pytest.fixture(scope="session")
def run():
    """Runs a program, which must succeed, and returns what it prints."""

    def call(*words, **options):
        done = subprocess.run([*map(str, words)], capture_output=True, timeout=300, **options)
        assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
        return done.stdout

    return call


@pytest.fixture
def saved(run, tmp_path):
    """Has oiiotool make a picture."""

    def save(name, *words):
        run("oiiotool", *words, "-o", tmp_path / name)
        return tmp_path / name

    return save
