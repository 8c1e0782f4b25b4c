"""The command for 64-bit Arm, run under qemu-user."""
import json
import re

import pytest


@pytest.fixture(scope="module")
def sysroot(run, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("arm64")
    libraries = [name for name in (root / "scripts" / "packages.txt").read_text().split() if name.endswith("-dev")]
    run(root / "tests" / "unpack-packages", folder, "-oAPT::Architecture=arm64", "-oAPT::Architectures=arm64",
        *libraries)
    return folder


@pytest.fixture(scope="module")
def command(build_with, sysroot):
    return ["qemu-aarch64", "-L", sysroot, build_with("aarch64", sysroot) / "tools" / "ltcfit"]


def test_same_bytes_as_on_x86(command, assert_same_files, job):
    assert_same_files(command, *job)


def test_same_scores_as_on_x86(run, command, ltcfit, fitted):
    words = [fitted(), "--points", 256]
    scores = json.loads(run(*command, "check", *words, "--json"))["metrics"]
    assert scores == pytest.approx(ltcfit.metrics(*words), rel=1e-5)


def test_the_closed_form_scores_the_same(run, command, ltcfit, fitted, tmp_path):
    """Its last digits differ, as GSL's least squares fuse multiply-adds on Arm."""
    run(*command, "fit", "--format", "analytic", "-o", tmp_path)
    assert ltcfit.metrics(tmp_path) == pytest.approx(ltcfit.metrics(fitted("--format", "analytic")), rel=1e-3)


def kernels_with(listing, instruction):
    bodies = re.findall(r"<(\w+)_baseline[.\w]*>:\n(.*?)\n\n", listing, re.S)
    return {name for name, body in bodies if re.search(instruction, body)}


def test_every_kernel_that_uses_sse_uses_neon(run, command, ltcfit):
    sse = kernels_with(run("objdump", "-d", ltcfit.path), r"\t(mul|div|sqrt)p[sd] ")
    neon = kernels_with(run("aarch64-linux-gnu-objdump", "-d", command[-1]), r"\tf(mul|div|sqrt)\tv\d+\.(4s|2d)")
    assert len(sse) > 10 and sse - neon == set()
