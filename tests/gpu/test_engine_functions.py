"""Each source-built engine's instruction, pasted into a host with that engine's names, against ground truth."""
import re

import numpy as np
import pytest

from cases import CLIP, RATIO, RECT, SMOOTH, SPHERE_TABLE, STOCK, seeded, unit
from engine_functions import ENGINES, engine_program
from programs import desktop_glsl, read_dds, spirv

HORIZONS = {"clip": CLIP, "sphere": SPHERE_TABLE, "ratio": RATIO, "smooth": SMOOTH}


def dot(a, b):
    return np.sum(a * b, -1)


def lights():
    """Rectangles with square corners, as engines have them. Red is a metal and green a dielectric."""
    cases = seeded(1500, RECT, 13, roughness=(0.3, 1))
    cases["v"] = np.cross(np.cross(unit(cases["u"]), cases["v"]), unit(cases["u"]))
    cases["f0"], cases["f90"] = (1, 0.04, 0.5), 1
    height = np.abs(dot(unit(np.cross(cases["u"], cases["v"])), cases["center"]))  # the midpoint rule needs some
    return cases[(dot(cases["normal"], cases["view"]) > 0.1) & (height > 0.1)]


def truth(cases, linear):
    """GGX by the midpoint rule over both sides of each rectangle, with Smith's masking or its linear fit."""
    steps = (np.arange(48) + 0.5) / 24 - 1
    a, b = (grid.reshape(-1, 1, 1) for grid in np.meshgrid(steps, steps))
    points, facing = cases["center"] + a * cases["u"] + b * cases["v"], np.cross(cases["u"], cases["v"])
    light, shown = unit(points), np.abs(dot(facing, cases["center"]))
    solid_angle = shown * 4 / 48 ** 2 / dot(points, points) ** 1.5
    half, alpha = unit(light + cases["view"]), cases["roughness"][:, 0] ** 2
    nl, nv = np.maximum(dot(light, cases["normal"]), 0), dot(cases["view"], cases["normal"])
    d = alpha ** 2 / np.pi / (dot(half, cases["normal"]) ** 2 * (alpha ** 2 - 1) + 1) ** 2
    masked = (2 * nl * nv * (1 - alpha) + (nl + nv) * alpha if linear else
              nl * np.hypot(nv * np.sqrt(1 - alpha ** 2), alpha) + nv * np.hypot(nl * np.sqrt(1 - alpha ** 2), alpha))
    schlick = ((1 - dot(half, cases["view"])) ** 5)[..., None]
    return np.sum((d * 0.5 / masked * nl * solid_angle)[..., None] * (cases["f0"] + (1 - cases["f0"]) * schlick), 0)


@pytest.fixture(scope="module")
def truths():
    return {linear: truth(lights(), linear) for linear in (False, True)}


def in_host(shade, target, program, textures, cases, scratch):
    rows = np.stack([np.c_[cases["normal"], cases["roughness"][:, 0]], np.c_[cases["view"], cases["flag"]],
                     *(np.pad(cases[name], ((0, 0), (0, 1))) for name in ("f0", "center", "u", "v"))], 1)
    textures = {name: ("2d", [read_dds(textures / f"{name}.dds")]) for name in ("ltc_1", "ltc_2")}
    language = ENGINES[target].language
    if language == "wgsl":
        return shade.run("wgsl", program, textures, rows)
    if language == "hlsl" or target == "godot":
        program = desktop_glsl(spirv(program, language, scratch))
    return shade.run("gles" if target == "ogre" else "gl", program, textures, rows)  # "gles" defaults to mediump


def error(result, expected):
    return np.abs(result - expected).sum(0) / expected.sum(0)


@pytest.mark.parametrize("target, over_alpha", [*((target, False) for target in ENGINES), ("ogre", True)])
def test_the_instruction_beats_the_engines_shader(ltcfit, fitted, shade, truths, tmp_path, target, over_alpha):
    horizon, cases = ENGINES[target].horizon, lights()
    cases["flag"] *= ENGINES[target].two_sided
    lit = (cases["flag"] > 0) | (dot(np.cross(cases["u"], cases["v"]), cases["center"]) < 0)
    expected = truths[target == "godot"] * lit[:, None]
    words = ("--target", target, *("--axes", "alpha,sqrt-one-minus-cos") * over_alpha)
    weights = ("--second", "rg") if "unity" in target else ()
    ltcfit("convert", fitted(*words), *weights, "--format", "dds", "-o", tmp_path / "table")
    stock = cases.copy()
    stock["material"], stock["horizon"], stock["clip_to_surface"] = STOCK, HORIZONS[horizon], 0
    errors = {"stock": error(shade("c", tmp_path / "table", stock), expected)}
    for name, asked in ((horizon, ("--horizon", horizon)), ("smooth", ())):
        program = "#define OVER_ALPHA\n" * over_alpha + engine_program(target, fitted(*words, *asked))
        result = in_host(shade, target, program, tmp_path / "table", cases, tmp_path)
        cases["horizon"] = HORIZONS[name]
        assert error(result, shade("c", tmp_path / "table", cases)).max() <= 0.002
        errors[name] = error(result, expected)
    print(target, *(f"{name} {metal:.4f} / {dielectric:.4f}" for name, (metal, dielectric, _) in errors.items()))
    assert (errors["smooth"] <= 0.7 * errors["stock"]).all() and (errors[horizon] <= 0.75 * errors["stock"]).all()


def test_blenders_file_has_nothing_that_its_build_rejects(fitted):
    """Its shader tool refuses constants at global scope, and it has no precision qualifiers."""
    code = re.sub("//.*", "", (fitted("--target", "blender") / "ltcfit_rect_specular.glsl").read_text())
    assert re.findall(r"^const .*|\b(?:highp|[biu]?vec\d)\b", code, re.M) == []


def test_bevys_file_has_no_name_that_naga_oil_rejects(fitted):
    """It refuses a member, constant or function whose name ends in a digit."""
    code = re.sub("//.*", "", (fitted("--target", "bevy") / "ltcfit_rect_specular.wgsl").read_text())
    members = re.findall(r"(\w+):", "".join(re.findall(r"^struct .*?^}", code, re.M | re.S)))
    assert members and [name for name in members + re.findall(r"^(?:const|fn|struct) (\w+)", code, re.M)
                        if name[-1].isdigit()] == []
