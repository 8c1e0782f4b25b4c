"""Slips planted in the manual's short shader, which runs on Mesa, are named by `check`."""
import re

import pytest

UV = "vec2(roughness, sqrt(1.0 - clamp(dot(normal, view), 0.0, 1.0)))"
MATRIX = "mat3(m.x, 0, m.y, 0, 1, 0, m.z, 0, m.w)"
WEIGHT = "(f0 * n.x + (1.0 - f0) * n.y)"
NO_2PI = (" / 6.283185", "")
NO_OFFSET = ("uv = (uv * 63.0 + 0.5) / 64.0;", "")
TRANSPOSED = (MATRIX, f"transpose({MATRIX})")
SLIPS = [
    ("missing-2pi", (WEIGHT, f"6.283185 * {WEIGHT}")),
    ("missing-2pi", NO_2PI),
    ("extra-2pi", (WEIGHT, f"{WEIGHT} / 6.283185")),
    ("extra-pi", (WEIGHT, f"{WEIGHT} / 3.141593")),
    ("missing-magnitude", (WEIGHT, "1.0")),
    ("missing-magnitude", (WEIGHT, "f0")),
    ("missing-magnitude", ("f0 * n.x", "f0")),
    ("swapped-lookup", (UV, f"{UV}.yx")),
    ("flipped-lookup", ("sqrt(1.0 - clamp", "1.0 - sqrt(1.0 - clamp")),
    ("unsquared-lookup", ("vec2(roughness", "vec2(roughness * roughness")),
    ("unsquared-lookup", ("vec2(roughness", "vec2(sqrt(roughness)")),
    ("unsquared-lookup", ("sqrt(1.0 - clamp", "(1.0 - clamp")),
    ("theta-lookup", (UV, "vec2(roughness, acos(clamp(dot(normal, view), 0.0, 1.0)) / 1.570796)")),
    ("no-half-texel", NO_OFFSET),
    ("nearest-filter", ("uv * 63.0", "round(uv * 63.0)")),
    ("2016-packing", (MATRIX, "mat3(1, 0, m.y, 0, m.z, 0, m.w, 0, m.x)")),
    ("basis-not-transposed", ("transpose(mat3(x", "(mat3(x")),
    ("transposed", TRANSPOSED),
    ("inverted", (MATRIX, f"inverse({MATRIX})")),
    ("reversed-winding", ("    if (dot(center", "    u = -u;\n    if (dot(center")),
    ("reversed-winding", ("cross(a, b)", "cross(b, a)")),
    ("reversed-winding", (">= 0.0) return", "<= 0.0) return")),
    ("fresnel-convention", (WEIGHT, "(f0 * n.x + n.y)")),
    ("fresnel-convention", (WEIGHT, "(f0 * n.x)")),
    ("fresnel-convention", (WEIGHT, "n.x")),
    ("fresnel-convention", (WEIGHT, "(f0 * n.y + (1.0 - f0) * n.x)")),
    ("fresnel-convention", (WEIGHT, "n.x * mix(f0, 1.0, pow(1.0 - dot(normal, view), 5.0))")),
]


@pytest.fixture(scope="module")
def tested(ltcfit, fitted, root, tmp_path_factory):
    """What `check` says of the manual's shader after some edits, each a pair of old and new text."""
    folder = tmp_path_factory.mktemp("own")
    manual = "".join(page.read_text() for page in (root / "docs").glob("*.md"))
    shader = re.search(r"my_shader.glsl <<'END'\n(.*?)^END", manual, re.S | re.M)[1]
    ltcfit("cases", "-o", folder / "cases.csv")

    def check(*edits, words=(), status=1, source=shader):
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        (folder / "mine.glsl").write_text(source)
        return ltcfit.json("check", fitted(), "--points", 16, "--cases", folder / "cases.csv", "--results",
                           folder / "mine.glsl", *words, status=status)

    return check


def test_the_correct_shader_passes_and_scores_as_its_kind(tested):
    results = tested(status=0)["results"]
    assert (results["correct"]["shader"], results["correct"]["horizon"], results["slips"]) == ("stock", "ratio", [])
    for name in "light", "dielectric":
        assert results[name] == pytest.approx(results["correct"][name], rel=0.01)


def test_our_own_shader_passes_until_it_is_called_wrongly(tested, fitted):
    source = (fitted() / "ltc.glsl").read_text() + """
uniform sampler2D ltc_1, ltc_2;
float shade(vec3 normal, vec3 view, float roughness, float f0, vec3 center, vec3 u, vec3 v) {
    return ltc_rect(ltc_surface(ltc_1, ltc_2, normal, view, roughness, vec3(f0), vec3(1)), center, u, v, false).x;
}"""
    results = tested(source=source, status=0)["results"]
    assert results["correct"]["shader"] == "ltcfit"
    assert results["dielectric"] == pytest.approx(results["correct"]["dielectric"], rel=0.02)
    assert tested(("u, v, false).x", "v, u, false).x"), source=source)["results"]["slips"] == ["reversed-winding"]
    squared = ("roughness, vec3(f0)", "roughness * roughness, vec3(f0)")
    assert tested(squared, source=source)["results"]["slips"] == ["unsquared-lookup"]


def test_a_stock_shader_fails_where_ours_is_required(tested):
    assert "lighting error on a metal" in tested(words=("--shader", "ltcfit"))["failures"][0]


@pytest.mark.parametrize("name, edit", SLIPS, ids=[name for name, _ in SLIPS])
def test_each_slip_is_named(tested, name, edit):
    assert [slip for slip in tested(edit)["results"]["slips"] if slip != "nan"] == [name]


def test_slips_are_named_together(tested):
    assert tested(NO_2PI, NO_OFFSET, TRANSPOSED)["results"]["slips"] == ["no-half-texel", "transposed", "missing-2pi"]


def test_nan_is_traced_to_its_kind_of_case(tested):
    found = tested(("dot(x, x) > 1e-12", "true"), ("return max(", "return 0.0 * f.z + length(x) * max("))
    assert found["results"]["slips"] == ["nan"]
    assert len(found["failures"]) == 2 and "NaN for a view and a light along the normal" in found["failures"][0]


@pytest.mark.parametrize("edit, reason", [
    (("vec2(roughness", "vec2(min(roughness, 0.7)"), "too much light for an ordinary light"),
    (("return max(", "return roughness > 0.97 ? 0.0 : max("), "at roughness 0.97 to 1.00"),
    (("return max(", "return view.z == 1.0 ? 0.0 : max("), "too little light for a view and a light along"),
    (("return max(", "return length(center) > 500.0 ? 0.0 : max("), "too little light for a tiny"),
    (("return max(", "return center.z < 0.0 ? 0.01 : max("), "too much light for a light behind the surface"),
    (("    vec4 m =", "    if (view.z < 0.0) return 2.0;\n    vec4 m ="), "faces away from the eye"),
], ids=range(6))
def test_every_kind_and_region_counts(tested, edit, reason):
    assert reason in " ".join(tested(edit)["failures"])


def test_an_unusual_fault_fails_with_no_name(tested):
    found = tested(("vec3 x = view", "center *= 1.2;\n    vec3 x = view"))
    assert found["results"]["slips"] == [] and "none of the usual slips" in found["failures"][0]


@pytest.mark.parametrize("words, samplers, surface", [
    ((), "sampler2D ltc_1, ltc_2", "ltc_1, ltc_2, vec3(0, 0, 1), row[0].xyz, row[0].w"),
    (("--binding", "array"), "sampler2DArray ltc", "ltc, vec3(0, 0, 1), row[0].xyz, row[0].w"),
    (("--brdf", "ggx-aniso"), "sampler3D ltc_1, ltc_2, ltc_3",
     "ltc_1, ltc_2, ltc_3, vec3(0, 0, 1), vec3(1, 0, 0), row[0].xyz, vec2(row[0].w, row[4].x)")])
def test_any_shape_and_layout_needs_one_command(ltcfit, fitted, tmp_path, words, samplers, surface):
    folder, mine = fitted(*words), tmp_path / "mine.glsl"
    mine.write_text((folder / "ltc.glsl").read_text() + f"""uniform {samplers};
float shade(vec4 row[5]) {{
    return ltc_sphere(ltc_surface({surface}, row[2].www, vec3(1)), row[1].xyz, row[1].w).x;
}}""")
    results = ltcfit.json("check", folder, "--points", 16, "--light", "sphere", "--results", mine)["results"]
    assert results["light"] == pytest.approx(results["correct"]["light"], rel=0.02)


@pytest.mark.parametrize("source, message", [
    ("float lit() { return 1.0; }", "must define `float shade("),
    ("uniform sampler2D lut; float shade(vec4 row[5]) { return texture(lut, row[0].xy).x; }", "such as ltc_1"),
    ("\nfloat shade(vec4 row[5]) { return tint; }", "mine.glsl:2: ")])
def test_a_shader_that_cannot_be_run_is_refused(ltcfit, fitted, tmp_path, source, message):
    (tmp_path / "mine.glsl").write_text(source)
    assert message in ltcfit("check", fitted(), "--points", 16, "--results", tmp_path / "mine.glsl", status=2).stderr
