"""`shade(runner, folder, cases)` gives a colour for each case, from a shader or from the C code."""
import functools
import json

import numpy as np
import pytest

from cases import RECT, picture
from opengl import Context
from programs import VECTORS, Shaders, compiled_hlsl, tool


class Bench:
    def __init__(self, build, scratch, node):
        self.oracle, self.scratch, self.node = build / "tests/unit/codegen/shade_cases", scratch, node
        self.context = functools.lru_cache(None)(Context)
        self.shaders = functools.lru_cache(None)(Shaders)
        self.hlsl = functools.lru_cache(None)(lambda program: compiled_hlsl(program, scratch))
        picture().tofile(scratch / "picture")

    def in_c(self, folder, cases, brdf=""):
        cases.tofile(self.scratch / "cases")
        tool(self.oracle, folder, brdf, *(self.scratch / name for name in ("cases", "results", "picture", "levels")))
        return np.fromfile(self.scratch / "results").reshape(-1, 3)

    @functools.lru_cache(None)
    def pyramid(self, folder):
        self.in_c(folder, np.zeros(0))
        texels, levels = np.fromfile(self.scratch / "levels", np.float32).reshape(-1, 3), []
        height, width, _ = picture().shape
        while len(texels):
            level, texels = np.split(texels, [width * height])
            levels.append(np.pad(level, ((0, 0), (0, 1))).reshape(1, height, width, 4).astype(np.float16))
            width, height = max(width // 2, 1), max(height // 2, 1)
        return levels

    def on_dawn(self, code, textures, rows):
        def saved(name, values):
            values.tofile(self.scratch / name)
            return {"path": str(self.scratch / name), "shape": values.shape, "type": values.dtype.name}

        job = {"code": code, "cases": saved("rows", rows), "results": str(self.scratch / "results"),
               "textures": [{"kind": kind, "levels": [saved(f"{name}.{i}", level) for i, level in enumerate(levels)]}
                            for name, (kind, levels) in textures.items()]}
        (self.scratch / "job.json").write_text(json.dumps(job))
        self.node("run_wgsl.js", self.scratch / "job.json", env={"EGL_PLATFORM": "surfaceless"})
        return np.fromfile(job["results"], np.float32).reshape(-1, 4)

    def __call__(self, runner, folder, cases, brdf="", stem="ltc"):
        if runner == "c":
            return self.in_c(folder, cases, brdf)
        shaders, rows = self.shaders(folder, stem), cases.view(np.float32).reshape(-1, VECTORS, 4)
        textures = {**shaders.textures, "picture": ("2d", self.pyramid(folder))}
        rects_only = np.all(cases["shape"] == RECT)
        if rects_only:
            del textures["picture"]
        program = shaders.program("glsl" if runner in ("gl", "gles") else runner, rects_only)
        return self.run(runner, program, textures, rows)

    def run(self, runner, program, textures, rows):
        if runner == "wgsl":
            return self.on_dawn(program, textures, rows)[:, :3]
        program = self.hlsl(program) if runner == "hlsl" else program
        return self.context(runner == "gles").run(program, textures, rows)[:, :3]


@pytest.fixture(scope="session")
def shade(build, tmp_path_factory, node):
    return Bench(build, tmp_path_factory.mktemp("gpu"), node)


@pytest.fixture(scope="session")
def table(fitted):
    """The folder that `fit` writes with these options and every language."""
    return lambda *words: fitted(*words) if "--format" in words else fitted(*words, "--format", "dds,glsl,hlsl,wgsl")
