"""The shaders that `fit` writes, run on its textures, give what the C code gives."""
from itertools import product

import numpy as np
import pytest

import cases as lights

RUNNERS = ["gl", "gles", "hlsl", "wgsl"]
TOLERANCE = 1e-3


def assert_agrees(found, expected):
    """Within 1e-3 of a light that fills the lobe; and dim cases count, through the relative error."""
    error, lit = np.abs(found - expected).max(axis=1), np.abs(expected).max(axis=1)
    relative = np.quantile(error[lit > 1e-4] / lit[lit > 1e-4], 0.95)
    print(f"worst error {error.max():.2g}, 95th percentile of the relative error {relative:.2g}")
    assert np.mean(lit > 1e-4) > 0.25
    assert error.max() <= TOLERANCE
    assert relative <= TOLERANCE


@pytest.mark.parametrize("shape", lights.SHAPES)
@pytest.mark.parametrize("runner", RUNNERS)
def test_every_shape(shade, table, runner, shape):
    cases = lights.seeded(8192, lights.SHAPES[shape], seed=1)
    varied = cases[4096:]
    index = np.arange(len(varied))
    varied["horizon"], varied["clip_to_surface"] = 1 + index % 3, index % 2
    varied["material"][:1024] = lights.LAMBERT
    varied["material"][1024:2048] = lights.FRESNEL_ONLY
    assert_agrees(shade(runner, table(), cases), shade("c", table(), cases))


@pytest.mark.parametrize("runner", ["gl", "wgsl"])
def test_every_shape_clipped_exactly(shade, table, runner):
    folder, cases = table("--horizon", "clip"), lights.every_shape(4096, seed=7)
    index = np.arange(len(cases))
    cases["horizon"], cases["clip_to_surface"] = lights.CLIP, index % 2
    cases["material"] = np.array([lights.GLOSSY, lights.LAMBERT, lights.STOCK])[index % 3]
    assert_agrees(shade(runner, folder, cases), shade("c", folder, cases))


@pytest.mark.parametrize("horizon", [lights.CLIP, lights.SPHERE_TABLE, lights.RATIO])
def test_the_lean_shader_can_be_a_stock_one(shade, table, horizon):
    cases = lights.seeded(4096, lights.RECT, seed=8)
    cases["horizon"], cases["clip_to_surface"], cases["material"] = horizon, 0, lights.STOCK
    assert_agrees(shade("gl", table(), cases), shade("c", table(), cases))


@pytest.mark.parametrize("runner", RUNNERS)
def test_the_vector_form_factor(shade, table, runner):
    cases = lights.seeded(2048, lights.RECT, seed=2)
    cases["material"] = lights.RECT_VECTOR
    assert_agrees(shade(runner, table(), cases), shade("c", table(), cases))


LAYOUTS = {
    "tiny": "--size 2 --unchecked",
    "oblong": "--size 24x10",
    "stores M": "--size 16 --matrix M --axes roughness-floored,theta-approximate",
    "array": "--size 16 --binding array",
    "atlas": "--size 16 --binding atlas",
    "rg": "--size 16 --second rg",
    "matrix alone": "--size 16 --second none",
    "own order": "--size 16x12 --axes cos-theta,alpha --channels zz,xz,zx,xx",
    "blender": "--target blender",
    "two lobes": "--size 16 --lobes 2",
    "two lobes in an atlas": "--size 16 --lobes 2 --binding atlas",
    "anisotropic": "--brdf ggx-aniso --size 6",
    "anisotropic in one texture": "--brdf ggx-aniso --size 6x4x5x3 --binding array",
    "anisotropic atlas": "--brdf ggx-aniso --size 6x4x5x3 --binding atlas",
    "transmitting": "--size 16 --brdf ggx-transmit",
}
# Dawn on OpenGL ES cannot filter these encodings.
WIDE_LAYOUTS = {
    "unorm16": "--size 16 --encoding unorm16",
    "godot": "--target godot",
    "o3de": "--target o3de",
    "aniso2022": "--brdf ggx-aniso --target aniso2022",
}


@pytest.mark.parametrize("runner, layout", [*product(["gl", "hlsl"], {**LAYOUTS, **WIDE_LAYOUTS}),
                                            *product(["wgsl"], LAYOUTS)])
def test_every_layout(shade, table, runner, layout):
    folder = table(*{**LAYOUTS, **WIDE_LAYOUTS}[layout].split())
    cases = lights.seeded(4096, lights.RECT, seed=3, roughness=(0.1, 1), side=-1 if layout == "transmitting" else 1)
    assert_agrees(shade(runner, folder, cases), shade("c", folder, cases))


@pytest.mark.parametrize("options", [*(f"--size 16 --binding {kind}" for kind in ("separate", "array", "atlas")),
                                     "--format analytic"])
@pytest.mark.parametrize("runner", ["gles", "wgsl"])
def test_several_brdfs_in_one_set(shade, table, runner, options):
    names = ["ggx", "ggx-transmit", "ward", "oren-nayar"]
    folder = table("--brdf", ",".join(names), *options.split())
    cases = np.stack([lights.seeded(1024, lights.RECT, seed=4, side=-1 if "transmit" in name else 1)
                      for name in names])
    cases["table"] = np.arange(len(names))[:, None]
    found = shade(runner, folder, cases.ravel()).reshape(len(names), -1, 3)
    for name, own, colors in zip(names, cases, found):
        assert_agrees(colors, shade("c", folder, own, brdf=name))


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_closed_form(shade, table, runner):
    folder = table("--format", "analytic")
    cases = np.concatenate([lights.seeded(4096, lights.RECT, seed=5),
                            lights.seeded(4096, lights.RECT, seed=6, roughness=(0, 0.05))])
    assert_agrees(shade(runner, folder, cases), shade("c", folder, cases))


@pytest.mark.parametrize("runner", RUNNERS)
def test_barn_doors(shade, table, runner):
    random, plain = np.random.default_rng(1), lights.seeded(8192, lights.RECT, seed=10)
    plain["v"] *= np.sign(-np.sum(np.cross(plain["u"], plain["v"]) * plain["center"], 1))[:, None]
    cases = lights.with_barn_doors(plain, random.uniform(0, np.pi / 2, len(plain)), random.random(len(plain)))
    cases["count"][:256], cases["radius"][256:512] = np.resize([0, np.pi / 2], 256), 0
    found = shade(runner, table(), cases)
    assert_agrees(found, shade("c", table(), cases))
    assert found.sum() < 0.97 * shade("c", table(), plain).sum()
