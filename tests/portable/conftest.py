"""Builds with other compilers and for other machines, all without a warning."""
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


@pytest.fixture(scope="session")
def build_with(run, root, tmp_path_factory):
    """Builds the project in a new folder, and returns the folder."""

    def build(machine=None, sysroot=None, env=None):
        folder = tmp_path_factory.mktemp("build")
        cross = []
        if machine:
            (folder / "sysroot.ini").write_text(f"[constants]\nsysroot = '{sysroot}'\n")
            cross = ["--cross-file", folder / "sysroot.ini", "--cross-file", HERE / f"{machine}.ini"]
        run("meson", "setup", folder, root, "--werror", "-Dexr=enabled", "-Dtests=disabled", *cross, env=env)
        run("meson", "compile", "-C", folder)
        return folder

    return build


@pytest.fixture(scope="session")
def assert_same_files(run, fitted, tmp_path_factory):
    """Asserts that another build's command writes the bytes that ours does."""

    def compare(command, *words):
        folder = tmp_path_factory.mktemp("table")
        run(*command, "fit", *words, "-o", folder)
        ours, theirs = ({path.name: path.read_bytes() for path in side.iterdir()} for side in (fitted(*words), folder))
        assert ours and ours.keys() == theirs.keys()
        assert [name for name in ours if ours[name] != theirs[name]] == []

    return compare


@pytest.fixture(params=[
    "--size 64",
    "--size 12 --lobes 2",
    "--size 3 --brdf ggx-aniso",
    "--size 6 --objective paper",
    "--size 6 --brdf ggx-separable,ggx-multiscatter,ggx-transmit,beckmann,cook-torrance,ward",
    "--size 6 --brdf blinn-phong,disney-diffuse,oren-nayar,charlie",
    "--size 8 --encoding float --format dds,ktx2,npy,csv,json,c,hlsl,wgsl",
])
def job(request):
    """The options of a fit; together they reach every model and every fitter."""
    return request.param.split()
