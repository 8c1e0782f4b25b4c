#!/usr/bin/python3
"""Refit one family's constants in data/shaders/tuning.glsl to ground truth, and write them there.

    tests/rooms/tune.py build 0 ggx-table:rect ggx-table:disk

The objective is the lighting error of ordinary lights on both materials, plus the mean of |ΔL*|^1.5 over pixels
of rooms, plus the error under walls of light. It is lowered by reweighted Gauss-Newton steps. The seed is not one that
tests or the manual report.
"""
import argparse
import ctypes
import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
TUNING = HERE.parent.parent / "data/shaders/tuning.glsl"
CONSTANT = re.compile(r"^const vec4 (LTC_\w+) = vec4\((.*)\);", re.M)
SEED, ROOMS, PIXELS, LIGHTS, LEVELS = 101, 96, 96, 16384, 5
WALLS = LIGHTS // 8
OURS, TRUTH = 0, 2
PICTURE_WEIGHT = 0.06  # of the mean |ΔL*|^1.5, beside lighting errors as fractions
WALL_WEIGHT = 0.2  # of the mean |relative error|^1.5 under lights that fill half of the sky


def compile_with_knobs(build: Path, names: list[str], folder: Path) -> ctypes.CDLL:
    """The library, with a shader that reads those constants from the array `knobs`."""
    subprocess.run(["ninja", "-C", build, "src/libltcfit.a"], check=True, stdout=subprocess.DEVNULL)
    code = (build / "src/light/shader_classes.hpp").read_text()
    for i, name in enumerate(names):
        parts = ", ".join(f"knobs[{4 * i + k}]" for k in range(4))
        code = re.sub(rf"static constexpr vec4 {name} =.*", f"#define {name} vec4({parts})", code)
    (folder / "shader_classes.hpp").write_text(code)
    (folder / "knobs.h").write_text(f'extern "C" {{ float knobs[{4 * len(names)}]; }}\n')
    source = HERE.parent.parent / "src"
    flags = ["-O2", "-fno-math-errno", "-fPIC", f"-I{folder}", f"-I{source}"]
    subprocess.run(["c++", "-std=c++17", *flags, "-include", "knobs.h", "-c", source / "light/shader.cpp"],
                   check=True, cwd=folder)
    dependencies = json.loads((build / "meson-info/intro-dependencies.json").read_text())
    linked = [word for dependency in dependencies for word in dependency["link_args"]]
    subprocess.run(["cc", "-shared", *flags, "shader.o", *(HERE / f"{name}.c" for name in ("samples", "study", "room")),
                    build / "src/libltcfit.a", *linked, "-o", "tune.so"], check=True, cwd=folder)
    library = ctypes.CDLL(str(folder / "tune.so"))
    library.samples_draw.restype = ctypes.c_void_p
    return library


def lightness(radiance: np.ndarray) -> np.ndarray:
    y = radiance / (1 + radiance)
    return np.where(y > 216 / 24389, 116 * np.cbrt(y) - 16, y * 24389 / 27)


class Study:
    def __init__(self, library: ctypes.CDLL, name: str, brdf_samples: int) -> None:
        folder, _, shape = name.rpartition(":")
        self.name, self.library = name, library
        self.samples = ctypes.c_void_p(
            library.samples_draw(folder.encode(), shape.encode(), brdf_samples, SEED, ROOMS, PIXELS, LIGHTS))
        pixels, self.lights = self.shade(TRUTH)
        # So few pixels may miss a picture's one highlight, so no mean counts as far under its room's.
        means = pixels.mean(axis=1, keepdims=True)
        self.exposure = 0.18 / np.maximum(means, 0.02 * means.mean(axis=2, keepdims=True) + 1e-30)
        self.lightness = lightness(pixels * self.exposure)

    def shade(self, source: int) -> tuple[np.ndarray, np.ndarray]:
        pixels, lights = np.zeros((ROOMS, PIXELS, LEVELS, 2), np.float32), np.zeros((LIGHTS + WALLS, 2), np.float32)
        self.library.samples_shade(self.samples, source, ctypes.c_void_p(pixels.ctypes.data),
                                   ctypes.c_void_p(lights.ctypes.data))
        return pixels, lights @ np.array([[1, 0.04], [0, 0.96]])

    def errors(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """On both materials: each pixel's ΔL*, each light's error over the mean light, and each wall's over itself."""
        pixels, lights = self.shade(OURS)
        errors, walls = lights - self.lights, self.lights[LIGHTS:]
        return (lightness(pixels * self.exposure) - self.lightness, errors[:LIGHTS] / self.lights[:LIGHTS].mean(axis=0),
                errors[LIGHTS:] / (walls + 0.1 * walls.mean(axis=0)))

    def describe(self) -> str:
        pixels, lights, walls = map(np.abs, self.errors())
        figures = {"light": lights.mean(axis=0), "walls": walls.mean(axis=0),
                   "visible": (pixels > 2.3).mean(axis=(0, 1, 2)),
                   "glaring": (pixels > 10).mean(axis=(0, 1, 2)), "worst": pixels.mean(axis=1).max(axis=(0, 1))}
        return "  ".join([self.name, *(f"{name} {a:.4f} / {b:.4f}" for name, (a, b) in figures.items())])


def descend(studies: list[Study], knobs: np.ndarray, free: list[int], steps: int) -> None:
    def residuals() -> np.ndarray:
        return np.concatenate([part.ravel() for study in studies for part in study.errors()])

    counts = [ROOMS * PIXELS * LEVELS * 2, LIGHTS * 2, WALLS * 2]
    power = np.tile(np.repeat([1.5, 1.0, 1.5], counts), len(studies))
    weight = np.tile(np.repeat(np.divide([PICTURE_WEIGHT, 1, WALL_WEIGHT], counts), counts), len(studies))
    noise = np.tile(np.repeat([0.1, 0.002, 0.002], counts), len(studies))  # of the ground truth

    def objective(r: np.ndarray) -> float:
        return float(weight @ np.hypot(r, noise) ** power)

    now = residuals()
    for _ in range(steps):
        start, columns = knobs[free].copy(), []
        for i, value in zip(free, start):
            knobs[i] += (step := 0.05 * max(abs(value), 0.1))
            columns.append((residuals() - now) / step)
            knobs[i] = value
        jacobian = np.array(columns)
        for damping in (1e-4, 1e-2, 0.1, 1, 10, 1e9):
            move = np.zeros(len(free))
            for _ in range(6):
                weighted = jacobian * (weight * power * np.hypot(now + move @ jacobian, noise) ** (power - 2))
                normal = weighted @ jacobian.T
                move = -np.linalg.solve(normal + np.diag(damping * np.diag(normal) + 1e-12), weighted @ now)
            knobs[free] = start + move
            if objective(tried := residuals()) < objective(now):
                break
        now = tried
        print(f"objective {objective(now):.5f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path)
    parser.add_argument("family", type=int, choices=range(4), help="which part of each constant")
    parser.add_argument("studies", nargs="+", metavar="FOLDER:SHAPE")
    parser.add_argument("--brdf-samples", type=int, choices=(1, 3, 5), default=3)
    parser.add_argument("--only", default="^(?!LTC_(TOLERANCE|ONE_READ|FINE))",
                        help="a pattern for the constants to refit (default: those for three samples that are not 0)")
    parser.add_argument("--steps", type=int, default=4)
    asked = parser.parse_args()
    constants = {name: [float(x) for x in parts.split(",")] for name, parts in CONSTANT.findall(TUNING.read_text())}
    with tempfile.TemporaryDirectory() as folder:
        library = compile_with_knobs(asked.build.resolve(), list(constants), Path(folder))
    knobs = np.ctypeslib.as_array((ctypes.c_float * (4 * len(constants))).in_dll(library, "knobs"))
    knobs[:] = np.ravel(list(constants.values()))
    free = [4 * i + asked.family for i, (name, parts) in enumerate(constants.items())
            if re.search(asked.only, name) and parts[asked.family]]
    studies = [Study(library, name, asked.brdf_samples) for name in asked.studies]
    print(*(study.describe() for study in studies), sep="\n")
    descend(studies, knobs, free, asked.steps)
    print(*(study.describe() for study in studies), sep="\n")
    rows = dict(zip(constants, knobs.reshape(-1, 4)))
    TUNING.write_text(CONSTANT.sub(lambda found: "const vec4 {} = vec4({});".format(
        found[1], ", ".join(str(float(f"{x:.3g}")) for x in rows[found[1]])), TUNING.read_text()))


if __name__ == "__main__":
    main()
