"""Every source file compiles and links for Windows with MinGW. Nothing is run.

Debian has no Windows builds of the libraries that we use. So the build gets their Linux headers, and import libraries
made from the names that they export: enough to find any call that Windows lacks.
"""
import re
import shutil
from pathlib import Path

import pytest

TOOLS = "x86_64-w64-mingw32-"


def make_import_library(run, library, folder):
    names = re.findall(r" ([TDBR]) (\w+)", run("nm", "-D", "--defined-only", library))
    exports = folder / f"{library.stem}.def"
    exports.write_text("EXPORTS\n" + "".join(f"{name}{'' if kind == 'T' else ' DATA'}\n" for kind, name in names))
    run("llvm-dlltool", "-m", "i386:x86-64", "-d", exports, "-D", f"{library.stem}.dll", "-l",
        folder / f"{library.stem}.dll.a")


@pytest.fixture(scope="module")
def windows_build(run, root, build_with, tmp_path_factory):
    sysroot = tmp_path_factory.mktemp("windows")
    packages = {name for name in (root / "scripts" / "packages.txt").read_text().split() if name.endswith("-dev")}
    for path in map(Path, run("dpkg-query", "-L", "libimath-dev", *packages - {"libc6-dev"}).split("\n")):
        if path.is_file() and path.suffix in (".h", ".pc", ".so"):
            folder = sysroot / path.parent.relative_to("/")
            folder.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".so":
                make_import_library(run, path, folder)
            else:
                shutil.copy(path, folder)
    return build_with("mingw", sysroot)


def test_the_command_asks_for_utf8_arguments(windows_build):
    assert b">UTF-8</activeCodePage>" in (windows_build / "tools" / "ltcfit.exe").read_bytes()


def test_the_dll_exports_only_the_interface(run, windows_build):
    (library,) = (windows_build / "src").glob("*.dll")
    table = run(TOOLS + "objdump", "-p", library).split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
    names = re.findall(r"\] (\S+)", table)
    assert "ltcfit_fit" in names and [name for name in names if not name.startswith("ltcfit_")] == []


def test_no_wide_move_needs_an_aligned_stack(run, windows_build):
    listing = run(TOOLS + "objdump", "-d", windows_build / "tools" / "ltcfit.exe")
    assert "%ymm" in listing and re.findall(r"vmov(?:ap[sd]|dqa\d*) .*%[yz]mm.*\(%r[sb]p\)", listing) == []
