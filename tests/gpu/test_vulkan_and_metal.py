"""Every shape in Vulkan's GLSL, with separate samplers as the manual has them, and from there to Metal."""
import re

import numpy as np
import pytest

from cases import every_shape, picture, with_barn_doors
from programs import VECTORS, Shaders, desktop_glsl, spirv, tool

NAMES = """vec3 normal = c[0].xyz, view = c[1].xyz, center = c[4].xyz, u = c[5].xyz, v = c[6].xyz;
    vec3 f0 = c[7].xyz, f90 = c[7].www; float roughness = c[3].x; bool two_sided = c[1].w > 0.0;
#define my_fetch(i, uv) texture(sampler2D(TEXTURE_##i, filtering), uv)
#define TEXTURE_0 table_1
#define TEXTURE_1 table_2
"""


def from_the_manual(root, call):
    pages = "".join(page.read_text() for page in (root / "docs").glob("*.md"))
    (block,) = (block for block in re.findall(r"^```glsl\n(.*?)^```", pages, re.S | re.M) if f" {call}(" in block)
    return block


def test_every_shape_with_separate_samplers(root, shade, table, tmp_path):
    shaders = Shaders(table())
    program = shaders.program("glsl", rects_only=False)
    for pattern, replacement in {
        r"uniform highp sampler2D (table_1|table_2|picture);": r"uniform texture2D \1;",
        r"out vec4 result;": r"\g<0> uniform sampler filtering;",
        r"surface = ltc_surface\(table_1.*": f"{NAMES}{from_the_manual(root, 'ltc_coordinates')} surface = glossy;",
        r"color = ltc_textured_rect\(.*": f"color = vec3(0.0); vec2 size = vec2{picture().shape[1::-1]};"
                                          + from_the_manual(root, "ltc_rect_taps"),
    }.items():
        program, count = re.subn(pattern, replacement, program)
        assert count > 0, pattern
    cases = every_shape(512, seed=11)
    cases = np.concatenate([cases, with_barn_doors(cases[:512], 0.6, 0.3)])
    textures = {**shaders.textures, "picture": ("2d", shade.pyramid(table()))}
    found = shade.run("gl", desktop_glsl(spirv(program, "glsl", tmp_path)), textures,
                      cases.view(np.float32).reshape(-1, VECTORS, 4))
    expected = shade("c", table(), cases)
    assert expected.mean() > 0.01 and np.abs(found - expected).max() <= 1e-3


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
@pytest.mark.parametrize("words", ["", "--size 16 --lobes 2", "--size 3 --brdf ggx-aniso"])
def test_spirv_cross_writes_metal(table, tmp_path, language, words):
    binary = spirv(Shaders(table(*words.split())).program(language, rects_only=False), language, tmp_path)
    metal = tool("spirv-cross", "--msl", "--msl-version", "20000", binary)
    assert "#include <metal_stdlib>" in metal and "fragment main0_out main0(" in metal and ".sample(" in metal
