"""A BRDF that is given as GLSL is fitted, and stands inside every shape of the shaders."""
import sys
from pathlib import Path

import numpy as np
import pytest

import cases as lights
from programs import Shaders
from quadrature import Ggx, albedo, f82, reflected, schlick
from test_agreement import assert_agrees

EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"
GGX = (EXAMPLES / "ggx.glsl").read_text()
SMALL = ("--size", "16")

# The same GGX, in constructs that only a real compiler knows, and with names that ours could meet.
ORNATE = """\ufeff#version 330\r
precision mediump float;\r
#define real float\r
#define SQUARE(x) ((x) * (x))\r
struct Angles { float view, light; vec3 h; };
const mat2 SWAP = mat2(0.0, 1.0, 1.0, 0.0);
const float LTC_PI = 3.14159265, h = 0.5; /* float ltc_unit(); */
void ltc_unit(inout vec3 a) { a.zyx = normalize(a.zyx); }
void angles(vec3 view, vec3 light, out Angles filtering) {
    filtering = Angles(view.z, light.z, view + light);
    ltc_unit(filtering.h);
}
float brdf(vec3 view, vec3 light, real roughness) {
    Angles at;
    angles(view, light, at);
    real a2 = SQUARE(SQUARE(roughness)) * real(1);
    vec2 z = vec2(at.view, at.light), slants = sqrt(mix(z * z, vec2(1.0), a2));
    return a2 / (LTC_PI * SQUARE(dot(at.h.st, at.h.st) + a2 * SQUARE(at.h.z))) * h * z.y / dot(SWAP * z, slants);
}
"""

ANISOTROPIC = """float brdf(vec3 view, vec3 light, vec2 roughness) {
    vec3 stretch = vec3(roughness * roughness, 1.0), h = normalize(view + light) / stretch;
    float visibility = 0.5 / (light.z * length(view * stretch) + view.z * length(light * stretch));
    return visibility * light.z / (3.14159265 * stretch.x * stretch.y * dot(h, h) * dot(h, h));
}"""


@pytest.fixture(scope="module")
def saved(shared):
    return lambda text: shared(text, lambda folder: (folder / "mine.glsl").write_text(text)) / "mine.glsl"


def error_of(shade, runner, folder, built_in, cases):
    exact = cases.copy()
    exact["material"] = lights.TRUTH
    truth = shade("c", built_in, exact)
    return np.abs(shade(runner, folder, cases) - truth).sum() / truth.sum()


def test_ggx_has_the_built_in_figures(ltcfit, table):
    plugin, few = ("--plugin", EXAMPLES / "ggx.glsl"), ("--points", 512)
    found, built_in = ltcfit.metrics(table(*plugin), *plugin, *few), ltcfit.metrics(table(), *few)
    for name in ("lobe", "light", "dielectric"):
        assert found[name] == pytest.approx(built_in[name], rel=0.15)


@pytest.mark.parametrize("runner", ["gles", "hlsl", "wgsl"])
def test_every_shape_reads_it(shade, table, runner):
    cases = lights.every_shape(256, seed=1)
    own = error_of(shade, runner, table("--plugin", EXAMPLES / "ggx.glsl"), table(), cases)
    assert own <= 1.15 * error_of(shade, "c", table(), table(), cases)


def test_an_anisotropic_one_takes_two_roughnesses(shade, table, saved):
    built_in, cases = table("--brdf", "ggx-aniso", "--size", "6"), lights.seeded(1024, lights.RECT, seed=2)
    own = error_of(shade, "gl", table("--plugin", saved(ANISOTROPIC), "--size", "6"), built_in, cases)
    assert own <= 1.15 * error_of(shade, "c", built_in, built_in, cases)


def test_any_glsl_is_kept_and_other_languages_get_a_declaration(ltcfit, shade, table, saved, tmp_path):
    said = ltcfit("fit", "--plugin", saved(ORNATE), *SMALL, "--format", "dds,glsl,hlsl,wgsl", "-o", tmp_path).stdout
    assert "ltc.hlsl only declares" in said and "ltc.wgsl only declares" in said and "ltc.glsl only" not in said
    assert "precision mediump" not in (tmp_path / "ltc.glsl").read_text()
    plain, cases = table("--plugin", EXAMPLES / "ggx.glsl", *SMALL), lights.seeded(1024, lights.RECT, 3, (0.3, 1))
    expected = shade("gl", plain, cases)
    assert shade("gles", tmp_path, cases) == pytest.approx(expected, abs=3e-3)
    for language, last in [("hlsl", "static const int LTC_LOBES"), ("wgsl", "const LTC_LOBES")]:
        whole, declared = (Shaders(folder).source(language) for folder in (plain, tmp_path))
        assert "since line 3 has" in declared
        (tmp_path / f"ltc.{language}").write_text(declared + whole[whole.index("// Your BRDF"):whole.index(last)])
        assert_agrees(shade(language, tmp_path, cases), shade("gl", tmp_path, cases))


EDGE_TINT = np.array([0.75, 0.7, 0.55])
THIN_FILM = """vec3 fresnel(float v_dot_h, vec3 f0, vec3 f90) {
    vec3 phase = 6.2831853 * sqrt(0.77 + v_dot_h * v_dot_h) * 800.0 / vec3(650.0, 550.0, 450.0);
    return mix(f0 * (0.6 + 0.4 * cos(phase)), f90, pow(1.0 - v_dot_h, 5.0));
}"""
FRESNELS = {
    "f82": ((EXAMPLES / "f82_metal.glsl").read_text(), lambda c, f0: f82(c, f0, EDGE_TINT)),
    "thin film": (GGX + THIN_FILM, lambda c, f0: schlick(
        c, f0 * (0.6 + 0.4 * np.cos(2 * np.pi * np.sqrt(0.77 + c * c) * 800 / np.array([650, 550, 450])))))}


@pytest.mark.parametrize("name, runner, large", [("f82", "wgsl", 0.015), ("thin film", "gl", 0.045)])
def test_its_fresnel_term_holds_for_small_and_large_lights(shade, table, saved, name, runner, large):
    """The term adds at most a point to the error of GGX in any colour, but `large` for lights that fill the lobe."""
    text, fresnel = FRESNELS[name]
    folder, cases = table("--plugin", saved(text)), lights.seeded(1024, lights.RECT, seed=5)
    f0, alphas = np.array([0.9, 0.6, 0.4]), [np.float64(cases["roughness"][:, 0]) ** 2] * 2
    cases["flag"], cases["f0"], cases["f90"] = 1, f0, 1
    truths = np.array([reflected(cases, Ggx(*alphas, lambda c: term(c, f0))) for term in (fresnel, schlick)])
    found = shade(runner, folder, cases)
    misses = np.abs([found, shade("c", table(), cases)] - truths)
    size = np.linalg.norm(np.cross(cases["u"], cases["v"]), axis=1)
    for chosen, added in [(size < 0.02, 0.01), ((size >= 0.02) & (size < 0.5), 0.01), (size >= 0.5, large)]:
        own, usual = misses[:, chosen].sum(1) / truths[:, chosen].sum(1)
        print(name, own, usual)
        assert np.all(own <= usual + added)
    cases["material"] = lights.MULTISCATTER
    gain = 1 + f0 * (1 / albedo(cases, Ggx(*alphas)) - 1)
    assert shade(runner, folder, cases) == pytest.approx(gain * found, rel=0.02, abs=1e-5)


def test_check_scores_the_written_shader_with_that_term(ltcfit, table, tmp_path):
    """Were the term missing from the cases' truth, or from the library's shading, the two errors would part."""
    plugin = ("--plugin", EXAMPLES / "f82_metal.glsl")
    (tmp_path / "mine.glsl").write_text((table(*plugin) / "ltc.glsl").read_text() + """uniform sampler2D ltc_1, ltc_2;
float shade(vec3 normal, vec3 view, float roughness, float f0, vec3 center, vec3 u, vec3 v) {
    LtcSurface surface = ltc_surface(ltc_1, ltc_2, normal, view, roughness, vec3(f0), vec3(1.0));
    return dot(ltc_rect(surface, center, u, v, false), vec3(1.0 / 3.0));
}""")
    found = ltcfit.json("check", table(*plugin), *plugin, "--points", 512, "--results", tmp_path / "mine.glsl")
    assert found["metrics"]["light"] <= 0.015
    assert found["results"]["light"] == pytest.approx(found["results"]["correct"]["light"], rel=0.02)
    assert found["results"]["light"] <= 0.015


def test_skin_is_within_its_figure(ltcfit, table):
    plugin = ("--plugin", EXAMPLES / "skin.glsl")
    assert ltcfit.metrics(table(*plugin, "--lobes", 2), *plugin, "--points", 512)["light"] <= 0.015


def test_two_share_a_set_with_a_built_in_one(shade, table):
    ggx, skin = ("--plugin", EXAMPLES / "ggx.glsl"), ("--plugin", EXAMPLES / "skin.glsl")
    folder = table("--brdf", "ggx.glsl,charlie,skin.glsl", *ggx, *skin, *SMALL)
    cases = lights.seeded(1024, lights.RECT, seed=4)
    for cases["table"], plugin in [(0, ggx), (2, skin)]:
        assert_agrees(shade("gl", folder, cases), shade("gl", table(*plugin, *SMALL), cases))


def test_a_library_passes_its_parameters(shade, table, run, root, tmp_path):
    """The shader of docs/examples/my_brdf.c gives a small light the library's own value, for any `masking`."""
    plugin = tmp_path / "coat.so"
    run("cc", "-O2", "-shared", "-fPIC", "-I", root / "src", EXAMPLES / "my_brdf.c", "-o", plugin, "-lm")
    masking, a2, view, light = np.array([0.3, 0.6, 0.9]), 0.5 ** 4, lights.direction(0.3, 0), lights.direction(0.4, 3)
    across = 1e-3 * lights.unit(np.cross(light, (0, 0, 1)))
    cases = lights.plain(3, lights.RECT, view=view, center=light, u=across, v=np.cross(light, across), radius=masking)
    d = (a2 - 1) / (np.pi * np.log(a2) * (1 + (a2 - 1) * lights.unit(view + light)[2] ** 2))
    smith = [1 / (z + np.sqrt(masking ** 2 + (1 - masking ** 2) * z * z)) for z in (0.3, 0.4)]
    expected = 4e-6 * d * smith[0] * smith[1] * 0.4
    varied = shade("wgsl", table("--plugin", plugin, "--vary", "masking=0.2:1:3", *SMALL, "--unchecked"), cases)[:, 0]
    fixed = shade("gl", table("--plugin", plugin, "--param", "masking=0.6", *SMALL), cases)[:, 0]
    assert varied == pytest.approx(expected, rel=0.01) and fixed == pytest.approx([expected[1]] * 3, rel=0.01)


def test_values_can_bring_their_function(ltcfit, shade, table, run, tmp_path):
    ltcfit("directions", "--size", "12x12x25x12", "-o", tmp_path / "directions.npy")
    run(sys.executable, EXAMPLES / "my_brdf.py", tmp_path / "directions.npy", tmp_path / "mine.npy")
    plugin = ("--plugin", f"{tmp_path / 'mine.npy'}+{EXAMPLES / 'ggx.glsl'}")
    cases = lights.seeded(1024, lights.RECT, seed=6, roughness=(0.3, 1))
    cases["u"], cases["v"] = 2e-3 * cases["u"], 2e-3 * cases["v"]
    assert error_of(shade, "gl", table(*plugin, *SMALL), table(*SMALL), cases) <= 0.002


def test_the_manifest_holds_no_code_and_every_command_takes_the_file(ltcfit, table, tmp_path):
    plugin = ("--plugin", EXAMPLES / "ggx.glsl")
    folder = table(*plugin, *SMALL)
    assert "n_dot_h" not in (folder / "ltc.json").read_text()
    assert "--plugin" in ltcfit("check", folder, status=2).stderr
    assert "--plugin" in ltcfit("convert", folder, "-o", tmp_path / "bare").stdout
    ltcfit("convert", folder, *plugin, "--target", "godot", "-o", tmp_path / "godot")
    assert "own_brdf" not in (tmp_path / "bare/ltc.glsl").read_text()
    assert "ltcfit_own_distribution" in (tmp_path / "godot/ltcfit_rect_specular.glsl").read_text()
    ltcfit("render", folder, *plugin, "--size", "128x128", "-o", tmp_path / "picture.png")
    ltcfit("cases", *plugin, "--count", 256, "-o", tmp_path / "own.npy")
    assert np.load(tmp_path / "own.npy")[:, 19].sum() > 0


@pytest.mark.parametrize("old, new, messages", [
    ("d * d)", "d * e)", ["mine.glsl:6: error", "`e'", "return alpha2 / (PI * d * e);"]),
    ("float brdf(", "float specular(", ["must define `float brdf("]),
    ("float roughness)", "float roughness, float ior)", ["must define `float brdf("]),
    ("* light.z;", "* sqrt(light.z - 0.01);", ["NaN", "roughness", "view (", "light ("]),
    ("* light.z;", "* light.x;", ["negative"]),
    ("* light.z;", "* 0.0;", ["is 0 for every"]),
    ("const float PI = 3.14159265", "uniform float PI", ["the uniform PI", "make it a const"]),
    ("const float PI", "vec3 fresnel(float c, vec3 a, vec3 b) { return a * sqrt(c - 0.5); }\nconst float PI",
     ["fresnel gave NaN", "v_dot_h"]),
    ("const float PI", "float fresnel(float c) { return c; }\nconst float PI", ["fresnel must be"])])
def test_a_fault_is_shown_with_its_place(ltcfit, tmp_path, old, new, messages):
    assert old in GGX
    (tmp_path / "mine.glsl").write_text(GGX.replace(old, new))
    said = ltcfit("fit", "--plugin", tmp_path / "mine.glsl", *SMALL, "-o", tmp_path / "table", status=2).stderr
    assert [message for message in messages if message not in said] == []
    assert not (tmp_path / "table").exists()


def test_a_forgotten_cosine_gets_a_warning(ltcfit, saved, tmp_path):
    lambert = "float brdf(vec3 view, vec3 light, float roughness) { return 0.318 * light.z; }"
    for text, warned in [(lambert, False), (lambert.replace(" * light.z", ""), True)]:
        said = ltcfit("fit", "--plugin", saved(text), "--size", 4, "-o", tmp_path).stderr
        assert ("cosine forgotten" in said) == warned


def test_without_a_driver_the_error_names_packages_and_other_routes(ltcfit, tmp_path):
    said = ltcfit("fit", "--plugin", EXAMPLES / "ggx.glsl", "-o", tmp_path, status=2,
                  env={"__EGL_VENDOR_LIBRARY_DIRS": tmp_path}).stderr
    assert "libegl-mesa0" in said and "ltcfit directions" in said
