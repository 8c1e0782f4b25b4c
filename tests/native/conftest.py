"""Engines that Debian's unstable branch has, unpacked in a folder and started through its own loader."""
import os
import platform
import sys
from pathlib import Path

import pytest

sys.path += [str(Path(__file__).parent.parent / suite) for suite in ("engines", "gpu")]

PACKAGES = ["python3-ogre-14", "godot", "libgl1-mesa-dri"]


@pytest.fixture(scope="session")
def unstable(run, root, shared):
    """The folder. LTCFIT_UNSTABLE names one that `tests/unpack-packages` filled before."""

    def unpack(folder):
        sources = folder / "unstable.list"
        mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()[0]
        sources.write_text(f"deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {mirror} unstable main\n")
        run(root / "tests" / "unpack-packages", folder, f"-oDir::Etc::SourceList={sources}",
            "-oDir::Etc::SourceParts=-", *PACKAGES)

    return Path(os.environ.get("LTCFIT_UNSTABLE") or shared("unstable", unpack))


@pytest.fixture(scope="session")
def libraries(unstable):
    return unstable / "usr" / "lib" / f"{platform.machine()}-linux-gnu"


@pytest.fixture(scope="session")
def run_unstable(run, unstable, libraries):
    """Runs a program of that folder's usr/bin on a screen of its own, with `folder` for its home."""
    (loader,) = libraries.glob("ld-linux*")
    path = f"{libraries}:{libraries / 'pulseaudio'}"

    def call(folder, program, *words):
        return run("xvfb-run", "--auto-servernum", "env", f"PYTHONHOME={unstable / 'usr'}", loader, "--library-path",
                   path, unstable / "usr" / "bin" / program, *words, cwd=folder, env={"HOME": folder})

    return call
