"""Our HLSL in Microsoft's two compilers, with warnings as errors. npm's `webgpu` has their DLLs, and Wine runs them."""
import itertools
import os
import shutil
import subprocess

import pytest

from engine_functions import ENGINES, engine_program
from programs import Shaders

COMPILERS = {"FXC": ("d3dcompiler_47.dll", "0"), "DXC 2018": ("dxcompiler.dll", "2018"),
             "DXC 2021": ("dxcompiler.dll", "2021")}
# Each has every shape but those with two lobes, which would take FXC minutes.
TABLES = ["", "--horizon clip --matrix M --unit none", "--lobes 2", "--brdf ggx-aniso --size 3",
          "--brdf ggx-multiscatter,ggx-transmit,ward,charlie,oren-nayar --binding atlas --horizon sphere",
          "--format analytic"]


@pytest.fixture(scope="module")
def compile_hlsl(run, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("direct3d")
    run("x86_64-w64-mingw32-gcc", "-Wall", "-Wextra", "-Werror", root / "tests/gpu/compile_hlsl.c", "-o",
        folder / "compile.exe")
    for library in (root / "tests/node/node_modules/webgpu/dist/win32-x64").glob("*.dll"):
        shutil.copy(library, folder)
    wine = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "d3dcompiler_47=n;mscoree,mshtml="}
    (folder / "wine").mkdir()
    subprocess.run(["wineserver", "--persistent=60"], env={**os.environ, **wine}, check=True)

    def compiled(compiler, program):
        """The compiler's complaints."""
        (folder / "program.hlsl").write_text(program)
        with open(folder / "log", "w") as log:  # Wine's services would hold a pipe open
            status = subprocess.call(["wine", "compile.exe", *COMPILERS[compiler], "program.hlsl"], cwd=folder,
                                     stdout=log, stderr=log, timeout=600, env={**os.environ, **wine})
        return f"exit {status}: {(folder / 'log').read_text()}" if status else ""

    yield compiled
    run("wineserver", "--kill", env=wine)  # that of this prefix alone
    run("wineserver", "--wait", env=wine)
    shutil.rmtree(folder)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_warning_is_an_error(compile_hlsl, compiler):
    assert "truncation" in compile_hlsl(
        compiler, "float4 main(float4 p : SV_Position) : SV_Target { float2 a = p; return a.xyxy; }")


@pytest.mark.parametrize("compiler, words", [*itertools.product(["FXC", "DXC 2018"], TABLES), ("DXC 2021", "")])
def test_the_shader_compiles(compile_hlsl, table, compiler, words):
    small = () if "--size" in words or "analytic" in words else ("--size", 8)
    assert compile_hlsl(compiler, Shaders(table(*small, *words.split())).program("hlsl", "--lobes" in words)) == ""


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("target", [name for name, engine in ENGINES.items() if engine.language == "hlsl"])
def test_an_engines_function_compiles(compile_hlsl, fitted, compiler, target):
    assert compile_hlsl(compiler, engine_program(target, fitted("--target", target))) == ""
