"""clang builds without a warning, and gives the bytes that the default compiler gives."""
import pytest


@pytest.fixture(scope="module")
def command(build_with):
    return build_with(env={"CC": "clang", "CXX": "clang++"}) / "tools" / "ltcfit"


def test_same_bytes(command, assert_same_files, job):
    assert_same_files([command], *job)


def test_same_closed_form(command, assert_same_files):
    assert_same_files([command], "--format", "analytic")


@pytest.mark.parametrize("isa", ["baseline", "avx2"])
def test_same_bytes_on_a_lower_instruction_set(command, assert_same_files, isa):
    assert_same_files([command], "--isa", isa)
