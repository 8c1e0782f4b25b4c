"""A fault at each step of rewriting a folder, and files that claim or have a huge size."""
import os
import shutil
import signal
import struct
import subprocess
import zlib

import pytest
from stored_files import contents

OLD, NEW = ("--size", "4"), ("--size", "4", "--brdf", "beckmann")


@pytest.fixture
def rewrite(ltcfit, root, tmp_path):
    """Yields the exit and the folder for a fault at each step. Then `old` and `new` are the folder's two states."""
    library, folder = tmp_path / "fault.so", tmp_path / "my tablé"
    subprocess.run(["cc", "-shared", "-fPIC", root / "tests/cli/fault.c", "-o", library, "-ldl"], check=True)

    def steps(number):
        for step in range(1, 100):
            shutil.rmtree(folder)
            ltcfit("fit", *OLD, "-o", folder)
            done = subprocess.run([ltcfit.path, "fit", *NEW, "-o", folder], capture_output=True, text=True, env={
                **os.environ, "LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0",
                "FAULT_AT": str(step), "FAULT_SIGNAL": str(number)},
                preexec_fn=lambda: [signal.signal(ignored_in_background, signal.SIG_DFL)
                                    for ignored_in_background in (signal.SIGINT, signal.SIGHUP)])
            if done.returncode == 0:
                assert step > len(steps.new)
                return
            yield done, folder
        pytest.fail("the command never finished")

    for name, words in (("old", OLD), ("new", NEW)):
        ltcfit("fit", *words, "-o", folder)
        setattr(steps, name, contents(folder))
    return steps


def test_a_full_disk_changes_nothing(rewrite):
    for done, folder in rewrite(0):
        assert done.returncode == 3 and done.stderr.count("\n") == 1 and "No space left" in done.stderr
        assert contents(folder) == rewrite.old


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_leaves_one_whole_table(rewrite, number):
    for done, folder in rewrite(int(number)):
        assert done.returncode == -number
        assert contents(folder) in (rewrite.old, rewrite.new)


@pytest.mark.slow
def test_a_kill_leaves_no_mix_that_loads_unnoticed(ltcfit, rewrite):
    for _, folder in rewrite(int(signal.SIGKILL)):
        found = {name: data for name, data in contents(folder).items() if not name.startswith(".")}
        assert all(data in (rewrite.old[name], rewrite.new[name]) for name, data in found.items())
        checked = subprocess.run([ltcfit.path, "check", folder], capture_output=True, text=True)
        assert ("checksum" in checked.stdout + checked.stderr) == (found not in (rewrite.old, rewrite.new))
        ltcfit("fit", *NEW, "-o", folder)
        assert contents(folder) == rewrite.new


def claim_in_png(data, side):
    header = data[12:16] + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def claim_in_exr(data, side):
    at = data.index(b"dataWindow\0box2i\0") + 21
    return data[:at] + struct.pack("<4i", 0, 0, side - 1, side - 1) + data[at + 16:]


@pytest.mark.parametrize("side", [2000, 16384, 2**30])
@pytest.mark.parametrize("form, claim", [
    ("dds", lambda data, side: data[:12] + struct.pack("<II", side, side) + data[20:]),
    ("ktx2", lambda data, side: data[:20] + struct.pack("<II", side, side) + data[28:]),
    ("png", claim_in_png), ("exr", claim_in_exr)], ids=["dds", "ktx2", "png", "exr"])
def test_a_header_that_claims_a_huge_size(ltcfit, tmp_path, form, claim, side):
    made = subprocess.run([ltcfit.path, "fit", *OLD, "--format", form, "-o", tmp_path], capture_output=True, text=True)
    if "built without" in made.stderr:
        pytest.skip(made.stderr)
    path = tmp_path / f"huge.{form}"
    path.write_bytes(claim((tmp_path / f"ltc_1.{form}").read_bytes(), side))
    message = ltcfit("check", path, status=3).stderr
    assert message.count("\n") == 1 and str(path) in message


def whole_dds(side):
    return (b"DDS " + struct.pack("<7I44x3I40x", 124, 0x100f, side, side, 0, 1, 1, 32, 4, 116), side * side * 16)


def whole_npy(side):
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': ({side}, {side}, 4)}}".ljust(118).encode()
    return b"\x93NUMPY\1\0v\0" + header, side * side * 16


@pytest.mark.parametrize("side", [1100, 1750, 2800])
@pytest.mark.parametrize("form, make", [("dds", whole_dds), ("npy", whole_npy)])
def test_a_whole_table_past_the_limit_is_refused_in_little_memory(ltcfit, tmp_path, form, make, side):
    header, size = make(side)
    paths = [tmp_path / f"ltc_{n}.{form}" for n in (1, 2)]
    for path in paths:
        path.write_bytes(header)
        os.truncate(path, len(header) + size)
    with subprocess.Popen([ltcfit.path, "check", *paths], stderr=subprocess.PIPE, text=True) as process:
        message, (_, status, usage) = process.stderr.read(), os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 3 and "1024" in message and message.count("\n") == 1
    assert usage.ru_maxrss < 256 * 1024


@pytest.mark.parametrize("piece, cause", [
    (b"0,", "an array is past the limit of 12582912 values"), (b"[", "brackets are nested past the limit of 64"),
    (b'"a": [1, 2, 3, 4],', "the file is past the limit of 256 arrays")])
def test_huge_text_is_refused(ltcfit, tmp_path, piece, cause):
    path = tmp_path / "huge.json"
    path.write_bytes(b"{" + piece * (34_000_000 // len(piece)))
    assert cause in ltcfit("check", path, status=3).stderr
    path.unlink()
