"""What the correction promises, in the shader itself, and the ways to put shaders together."""
import re
from itertools import product

import numpy as np
import pytest

import cases as lights
from test_faults import facing

ROUND_AND_FLAT = [lights.RECT, lights.DISK, lights.SPHERE, lights.TUBE]


def point_light(view, light, roughness, f0):
    """Height-correlated GGX with Schlick's Fresnel, times the cosine."""
    a2, half = roughness ** 4, lights.unit(view + light)
    d = a2 / (np.pi * (half[:, 2] ** 2 * (a2 - 1) + 1) ** 2)
    v, z = view[:, 2], light[:, 2]
    visibility = 0.5 / (z * np.sqrt(a2 + (1 - a2) * v * v) + v * np.sqrt(a2 + (1 - a2) * z * z))
    return d * visibility * z * (f0 + (1 - f0) * (1 - np.sum(view * half, 1)) ** 5)


@pytest.mark.parametrize("options", [(), ("--f0", "1"), ("--lobes", "2"), ("--format", "analytic")])
@pytest.mark.parametrize("shape", ROUND_AND_FLAT)
def test_a_shrinking_light_becomes_a_point_light(shade, table, shape, options):
    """Anywhere in the sky, and down to 1e-5 of its distance."""
    random, count = np.random.default_rng(1), 2048
    view, light = lights.direction(random.uniform(0.05, 1, (2, count)), random.uniform(-np.pi, np.pi, (2, count)))
    roughness, f0 = random.uniform(0.1, 1, count), random.choice([0.04, 1], count)
    size = 10 ** random.uniform(-5, -4, (count, 1))
    cases = facing(light, 1, shape, view=view, roughness=roughness[:, None], f0=f0[:, None])
    for name in ("u", "v"):
        cases[name] *= size
    cases["radius"] = size[:, 0]
    solid_angle = size[:, 0] ** 2 * (4 if shape in (lights.RECT, lights.TUBE) else np.pi)
    np.testing.assert_allclose(shade("gl", table(*options), cases)[:, 0],
                               solid_angle * point_light(view, light, roughness, f0), rtol=0.01)
    cases["material"] = lights.LAMBERT
    np.testing.assert_allclose(shade("gl", table(*options), cases)[:, 0], f0 * solid_angle * light[:, 2] / np.pi,
                               rtol=0.01)


@pytest.mark.parametrize("shape, material, brdf", [
    *product([*ROUND_AND_FLAT, lights.POLYGON], [lights.GLOSSY, lights.LAMBERT], ["ggx"]),
    *product([lights.RECT], [lights.GLOSSY], ["ggx-transmit", "ggx-aniso", "beckmann", "charlie", "oren-nayar"])])
def test_a_moving_light_does_not_pop(shade, table, shape, material, brdf):
    """Lights go right round the point, sinking through the surface, as they turn, near and recede. A pop is a step far
    larger than those on either side of it."""
    paths, steps = 24, 2048
    random, t = np.random.default_rng(2), np.linspace(0, 2 * np.pi, steps)[None, :, None]
    first, second, u, v = lights.unit(random.normal(size=(4, paths, 1, 3)))
    center = (first * np.cos(t) + lights.unit(np.cross(first, second)) * np.sin(t)) * (1.2 + 8 * np.sin(t) ** 4)
    fields = dict(center=center, u=0.6 * lights.unit(u + 0.7 * np.sin(t) * v),
                  v=0.3 * lights.unit(np.cross(u, v)) + 0 * t,
                  view=lights.direction(random.uniform(0.05, 1, (paths, 1)), 0.0) + 0 * t,
                  roughness=random.uniform(0.2, 1, (paths, 1, 1)) + 0 * t)
    cases = lights.plain(paths * steps, shape, radius=0.25, f0=0.2, material=material,
                         **{name: value.reshape(paths * steps, -1) for name, value in fields.items()})
    folder = table() if brdf == "ggx" else table("--brdf", brdf, "--size", "8")
    seen = shade("gl", folder, cases)[:, 0].reshape(paths, steps)
    change = np.abs(np.diff(seen))
    excess = change[:, 1:-1] - 2 * np.maximum(change[:, :-2], change[:, 2:])
    assert seen.max() > 0.005 and np.mean(seen == 0) > 0.2
    assert np.all(excess <= 0.003 * seen[:, 1:-2] + 1e-5), (excess - 0.003 * seen[:, 1:-2]).max()


@pytest.mark.parametrize("material", [lights.FRESNEL_ONLY, lights.STOCK])
def test_without_the_brdf_a_strip_leaves_few_black_tails(shade, table, material):
    x, y = np.reshape(np.meshgrid(np.linspace(-3, 3, 48), np.linspace(-3, 3, 48)), (2, -1))
    floor = np.stack([x, y, 0 * x], -1)
    cases = lights.plain(len(x), lights.RECT, view=lights.unit((0, -5, 1) - floor), center=(0, 1, 0.5) - floor,
                         u=(0.3, 3, 0), v=(0, 0, 0.02), roughness=0.3, material=material)
    assert np.mean(shade("gl", table(), cases)[:, 0] == 0) < 0.1


def draw(shade, source, textures, expression):
    """One pixel of a program whose `expression` may use a fixed normal, view and rectangle."""
    uniforms = "".join(f"uniform sampler2D {name};\n" for name in textures)
    main = f"""out vec4 result;
void main() {{
    vec3 n = vec3(0.0, 0.0, 1.0), view = vec3(0.8, 0.0, 0.6), one = vec3(1.0), f0 = vec3(0.04);
    vec3 c = vec3(-1.0, 0.3, 1.0), u = vec3(0.3, 0.0, 0.3), v = vec3(0.0, 0.2, 0.0);
    result = vec4({expression}, 0.0);
}}"""
    return shade.context(False).run(source + uniforms + main, textures, np.zeros((1, 1, 4), np.float32))[0, :3]


def textures_of(shade, folder, stem):
    return {f"{stem}{i}": texture for i, texture in enumerate(shade.shaders(folder).textures.values(), 1)}


def test_texels_that_the_caller_fetched_give_the_same(shade, table):
    source, textures = (table() / "ltc.glsl").read_text(), textures_of(shade, table(), "t")
    at = "ltc_point(n, view, 0.5)"
    texels = ", ".join(f"textureLod(t{i}, ltc_coordinates({at}), 0.0)" for i in (1, 2))
    usual, fetched = (draw(shade, source, textures, f"ltc_rect({surface}, c, u, v, true)") for surface in (
        "ltc_surface(t1, t2, n, view, 0.5, f0, one)", f"ltc_surface_from_texels({at}, {texels}, f0, one)"))
    assert usual[0] > 1e-3
    np.testing.assert_allclose(fetched, usual, rtol=1e-5)


def test_a_users_own_brdf_takes_the_place_of_ours(shade, table):
    """The user's is GGX again, tinted, so a small light takes on the tint."""
    source = (table() / "ltc.glsl").read_text() + """
vec3 tinted(LtcSurface s, vec3 c, vec3 u, vec3 v) {
    vec4 cover = ltc_rect_cover(s.space[0], c, u, v, true);
    float ggx = ltc_brdf_ggx_correlated(s.view, ltc_mean_direction(s, 0, cover), s.alpha);
    return ltc_correct(s, 0, cover, ggx * vec3(1.0, 0.5, 0.25));
}"""
    textures, surface = textures_of(shade, table(), "t"), "ltc_surface(t1, t2, n, view, 0.5, one, one)"
    ours = draw(shade, source, textures, f"ltc_rect({surface}, c, u / 100.0, v / 100.0, true)")
    own = draw(shade, source, textures, f"tinted({surface}, c, u / 100.0, v / 100.0)")
    np.testing.assert_allclose(own, ours * (1, 0.5, 0.25), rtol=1e-3)


def test_tables_share_one_copy_of_the_lights_however_often_it_is_included(shade, table):
    sheen = ("--brdf", "charlie", "--size", "16")
    folders = table("--shared-lights"), table(*sheen, "--shared-lights", "--prefix", "sheen")
    shared = [(folder / "ltc_lights.glsl").read_text() for folder in folders]
    assert shared[0] == shared[1] and not any("struct" in (folder / "ltc.glsl").read_text() for folder in folders)
    source = "".join(2 * (shared[0] + (folder / "ltc.glsl").read_text()) for folder in folders)
    textures = {**textures_of(shade, table(), "t"), **textures_of(shade, table(*sheen), "s")}
    glossy, fuzz = (f"{prefix}_rect({prefix}_surface({t}1, {t}2, n, view, 0.5, one, one), c, u, v, true)"
                    for prefix, t in (("ltc", "t"), ("sheen", "s")))
    apart = [draw(shade, (folder / "ltc.glsl").read_text(), textures, expression)
             for folder, expression in ((table(), glossy), (table(*sheen, "--prefix", "sheen"), fuzz))]
    assert min(apart[0][0], apart[1][0]) > 1e-5
    np.testing.assert_allclose(draw(shade, source, textures, f"{glossy} + {fuzz}"), sum(apart), rtol=1e-5)


@pytest.mark.parametrize("horizon", ["smooth", "clip"])
@pytest.mark.parametrize("shape", lights.SHAPES)
def test_a_shader_holds_only_the_shapes_asked_for(shade, fitted, shape, horizon):
    source = (fitted("--size", "4", "--shapes", shape, "--horizon", horizon) / "ltc.glsl").read_text()
    held = set(re.findall(r"^highp vec3 ltc_(rect|disk|sphere|tube|polygon|textured)(?:_rect)?\(", source, re.M))
    assert held == ({"textured", "rect"} if shape == "textured" else {shape})
    assert draw(shade, source, {}, "ltc_lambert(n, one).color[0]")[0] == 1


def test_a_sets_tables_have_names(shade, table):
    source = (table("--brdf", "ggx,oren-nayar", "--size", "4") / "ltc.glsl").read_text()
    assert list(draw(shade, source, {}, "LTC_TABLE_GGX, LTC_TABLE_OREN_NAYAR, 7.0")) == [0, 1, 7]
