"""Sets whose tables vary a parameter or differ in symmetry."""
import numpy as np
import pytest

import cases as lights
from test_agreement import assert_agrees


def through_glass(count, seed):
    """The radius of each stands for its index of refraction, which is now and then out of range."""
    cases = lights.seeded(count, lights.RECT, seed, roughness=(0.15, 1), side=-1)
    cases["radius"] = np.random.default_rng(seed).uniform(1.15, 2.05, count)
    return cases


@pytest.mark.parametrize("runner, options", [("gl", ""), ("hlsl", "--binding atlas --matrix M"),
                                             ("wgsl", "--binding array --lobes 2")])
def test_the_shader_blends_layers(shade, table, runner, options):
    folder = table("--brdf", "ggx-transmit", "--vary", "ior=1.2:2:4", "--size", "16", *options.split())
    cases = through_glass(2048, seed=1)
    assert_agrees(shade(runner, folder, cases), shade("c", folder, cases))


@pytest.mark.parametrize("runner, options", [("gles", "--binding separate"), ("hlsl", "--binding atlas"),
                                             ("wgsl", "--binding array")])
def test_one_shader_reads_a_mixed_set(shade, table, runner, options):
    folder = table("--brdf", "steel=ggx-aniso,water=ggx-transmit:ior=1.33,glass=ggx-transmit,ggx,satin=ggx-aniso",
                   "--vary", "ior=1.2:2:3", "--size", "16", "--anisotropic-size", "5x3x4x3", *options.split())
    above, below = lights.seeded(1024, lights.RECT, seed=2, roughness=(0.1, 1)), through_glass(1024, seed=2)
    for name, stem, index, cases in [("water", "ltc", 0, below), ("glass", "ltc", 1, below), ("ggx", "ltc", 4, above),
                                     ("satin", "ltc_aniso", 1, above)]:
        assert f"{stem.upper()}_TABLE_{name.upper()} = {index};" in (folder / "ltc.glsl").read_text()
        cases["table"] = index
        assert_agrees(shade(runner, folder, cases, stem=stem), shade("c", folder, cases, brdf=name))
