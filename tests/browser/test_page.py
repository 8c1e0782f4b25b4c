"""The report in real Chromium."""
import re
import shutil
import subprocess

import numpy as np
import pytest

SECTIONS = ["verdict", "maps", "lobes", "renders", "split", "gain", "live"]
AWKWARD = "a <marquee>\"b\" 'c' &amp; <!-- ${data} <"  # with the next folder's name, it spells </script>

# A mirror lobe, and a retro-reflective one that is weak enough for one lobe to pass.
TWIN_LOBES = """#include "ltcfit.h"
static float peak(float cosine, float alpha) {
    const float spread = 0.02f + 0.05f * alpha, falloff = spread / (spread + 1 - cosine);
    return 0.1f / spread * falloff * falloff * falloff;
}
static void evaluate(const ltcfit_surface *surface, ltcfit_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        const float across = surface->view[0] * batch->x[i], up = surface->view[2] * batch->z[i];
        batch->value[i] = up > 0 ? peak(up + across, surface->alpha_x) / 4 + peak(up - across, surface->alpha_x) : 0;
    }
}
const ltcfit_model ltcfit_plugin_model = {
    .version = LTCFIT_MODEL_VERSION, .name = "</script><marquee>'twin'", .evaluate = evaluate};
"""


@pytest.fixture(scope="module")
def opened(ltcfit, node, tmp_path_factory):
    """Writes a report, and returns what the browser saw after checking what every report must do."""

    def look(*words, thorough=False, status=0):
        page = tmp_path_factory.mktemp("page") / "report.html"
        ltcfit("report", *words, "-o", page, status=status)
        seen = node("report_page.js", page, *["thorough"] * thorough)
        assert seen["errors"] == []
        assert seen["requests"] == []
        assert seen["sections"] == SECTIONS
        assert seen["overflow"] == [0, 0, 0]
        assert seen["pointed"]["inView"]
        words = set(seen["text"].replace("%", " ").split()) - ({"NaN"} if status else set())  # a failure may name one
        assert not {"NaN", "undefined", "null", "false", "Infinity"} & words and "NaN%" not in seen["text"]
        assert len({tuple(tab) for tab in seen["renders"]}) == 4
        views = seen["live"]
        assert {"live-roughness", "live-size", "live-height", "live-turn", "live-shader-1"} < set(views)
        assert len({view["digest"] for view in views.values()}) == len(views), "a control changed nothing"
        assert min(view["floor"] for view in views.values()) > 100, "the floor reflects no light"
        assert_slices_pass_through_the_peak(seen)
        return seen

    return look


@pytest.fixture(scope="module")
def default(opened, fitted, tmp_path_factory):
    """The default table, under an awkward name."""
    folder = tmp_path_factory.mktemp("copy") / AWKWARD / "script>"
    shutil.copytree(fitted(), folder)
    return folder, opened(folder, thorough=True)


def assert_slices_pass_through_the_peak(seen):
    for lobe, drawn in zip(seen["data"]["lobes"], seen["slices"], strict=True):
        brdf = np.reshape(lobe["brdf"], (lobe["y"]["count"], -1))
        row = brdf.max(axis=1).argmax()
        heights = 100 - np.array(re.findall(r"L\d+ ([\d.e-]+)", drawn["curve"]), float)[:-1]
        assert heights / heights.max() == pytest.approx(brdf[row] / brdf.max(), abs=1e-3)
        assert drawn["cuts"] == pytest.approx([100 * (row + 0.5) / len(brdf)] * 3, abs=0.01)


def outlined_cells(seen):
    """How many cells lie inside the outline, from its upright edges."""
    edges = sorted((int(y), int(x)) for x, y in re.findall(r"M(\d+) (\d+)v", seen["outline"]))
    return sum(right - left for (_, left), (_, right) in zip(edges[::2], edges[1::2]))


def percents(text):
    return [float(number) for number in re.findall(r"([\d.]+)%", text)]


def test_one_table_under_an_awkward_name(default):
    folder, seen = default
    assert {"live-shape-3", "live-f0"} < set(seen["live"])
    assert str(folder) in seen["text"] and str(folder) in seen["title"]
    assert "marquee" not in seen["tags"] and seen["scripts"] == 3
    assert "Representative point" in seen["text"]
    assert 0 < outlined_cells(seen) < 150  # of 676: one lobe misses GGX at grazing angles only


def test_the_first_screen_has_one_unit_and_defines_its_terms(default, ltcfit):
    folder, seen = default
    text, metrics = seen["narrowVerdict"], ltcfit.metrics(folder)
    for name in ("light", "dielectric", "lobe", "leak", "albedo", "fresnel"):
        shown, = percents(re.search(rf" {name}\n.*\n\s*(.*)", text)[1])
        assert shown == pytest.approx(100 * metrics[name], rel=0.005, abs=0.001)
    assert not re.search(r"cos( theta| θ)|\b0\.00\d+(?![\d%])", text)
    assert "bright highlights count most" in text and "evenly in roughness" in text
    assert "reflectance seen head-on" in text
    assert not re.search("singular|subnormal|halves|--horizon", text)


def test_a_map_is_read_by_touch_and_keys_and_its_scale_reaches_the_worst(default):
    _, seen = default
    start, tapped, right, up, home = seen["map"]["states"]
    values = seen["data"]["slices"][0]["errors"][0]["light"]
    worst = np.reshape(values, (36, 36))[:, 2:].max()  # the first two columns are mirrors
    for state, expected in ((start, worst), (tapped, values[0]), (right, values[1]), (up, values[37])):
        assert percents(state["readout"]) == pytest.approx([100 * expected], rel=0.01, abs=0.005)
    assert "roughness 0.04, view angle 4°" in up["readout"]
    assert len({state["mark"] for state in (start, tapped, right, up)}) == 4 and home == start
    assert seen["map"]["worst"] == start["readout"].replace("Marked", "Worst")
    assert 1 <= percents(seen["map"]["scale"][-1])[0] / (100 * max(values)) <= 1.5


def test_a_sheen_has_no_figure_or_control_that_misleads(opened, fitted):
    seen = opened(fitted("--brdf", "sheen-volume", "--size", "16"))
    card, = (text for text in seen["map"]["cards"] if text.startswith("Lobe error"))
    worst = 100 * max(value or 0 for value in seen["data"]["slices"][0]["errors"][0]["lobe"])
    assert float(re.search(r"≥ ([\d.]+)%", card)[1]) <= 200 < worst, "a nearly black cell sets the scale"
    assert "where the BRDF is nearly black, a brighter lobe can have any amount" in seen["text"]
    assert "Fresnel error" not in seen["text"] and "n/a" not in seen["narrowVerdict"]
    assert "little to correct for this table. Lower the light" in seen["text"]


def test_thumb_number_and_picture_agree_after_back(default):
    _, seen = default
    fresh = {"thumb": "0.35", "number": "0.35", "picture": seen["live"]["start"]["digest"]}
    assert seen["history"]["left"] != fresh
    assert seen["history"]["back"] in (fresh, seen["history"]["left"])


def test_controls_have_names_and_a_lost_context_is_told_of(default):
    _, seen = default
    assert re.findall(r'slider "(.+?)"', seen["controls"]) == [
        "Roughness", "F0 of the floor", "Light size", "Light height", "Light turn", "Exposure, in stops"]
    assert 'group "Shader"' in seen["controls"]
    assert "WebGL context" in seen["lost"]["message"] and seen["lost"]["restored"]


def test_two_lobes_against_one(opened, fitted):
    seen = opened(fitted("--lobes", "2", "--size", "16"), "--against", fitted("--brdf", "ward", "--size", "16"))
    assert seen["text"].count("It was fitted to") == 1
    assert "It was fitted to ward, and is scored here against ggx." in seen["text"]
    assert "two lobes" in seen["text"] and "one lobe" in seen["text"]
    assert "The worst point for B" in seen["text"]
    (a, b), readouts = seen["pointed"]["marks"], seen["pointed"]["readouts"]
    assert a == b and readouts[0] != readouts[1] and readouts[0].split(" at ")[1] == readouts[1].split(" at ")[1]


def test_the_shaders_gain_is_told_from_the_tables(opened, ltcfit, fitted, tmp_path):
    """Bare files are read by a stock shader, under which the finer table scores worse than the coarser does."""
    coarse = fitted("--size", "8")
    fine = [shutil.copy(fitted("--size", "16") / f"ltc_{index}.dds", tmp_path) for index in (1, 2)]
    seen = opened(coarse, "--against", fine[0], "--against", fine[1])
    text, (a, b) = seen["narrowVerdict"], seen["data"]["tables"]
    assert a["metrics"]["light"] < b["metrics"]["light"] and "Under a stock shader, table B is better" in text
    for title, shader in (("Changing the table alone", "stock"), ("If both had ltcfit's shader", "ltcfit")):
        expected = [100 * ltcfit.metrics(*files, "--shader", shader)["light"] for files in ([coarse], fine)]
        assert percents(re.search(rf"{title}\s+(.*)", text)[1]) == pytest.approx(expected, rel=0.01)
    assert seen["live"]["live-table-1"]["shader"] == "Stock shader"


def with_nan(folder, copy, tile=0):
    """A copy of a 16 x 16 table or set, with a NaN in one texel of that image."""
    file = min(shutil.copytree(folder, copy).glob("*.dds"))
    texels = bytearray(file.read_bytes())
    at = (148 if texels[84:88] == b"DX10" else 128) + 8 * (256 * tile + 136)
    texels[at:at + 8] = np.full(4, np.nan, "<f2").tobytes()
    file.write_bytes(texels)
    return copy


def test_a_broken_table_is_never_the_better(opened, fitted, tmp_path):
    seen = opened(with_nan(fitted("--size", "16"), tmp_path / "a"), "--against", fitted("--size", "6"), status=1)
    assert seen["narrowVerdict"].startswith("Table A is broken.") and "A is better" not in seen["text"]


def test_a_set_has_a_verdict_and_details_for_each_table(ltcfit, node, fitted, tmp_path):
    whole = fitted("--brdf", "ggx,ggx-transmit", "--vary", "ior=1.4:1.6:2", "--size", "16")
    ltcfit("report", with_nan(whole, tmp_path / "set", tile=2), "-o", tmp_path / "set.html", status=1)
    seen = node("report_page.js", tmp_path / "set.html", "set")
    titles = ["set: ggx", "set: ggx-transmit at ior = 1.4", "set: ggx-transmit at ior = 1.6"]
    assert seen["errors"] == [] and seen["overflow"] == 0
    assert "The set is broken" in seen["first"]["text"][:400]
    assert ["NaN" in row for row in seen["rows"]] == [False, False, True]
    for title, table in zip(titles, seen["tables"], strict=True):
        assert table["chosen"].endswith(title) and table["chosen"] in table["verdict"]
        assert ("with a NaN" in table["verdict"]) == (title == titles[2])


def test_anisotropic(opened, fitted):
    seen = opened(fitted("--brdf", "ggx-aniso", "--size", "4"))
    assert "live-ratio" in seen["live"]
    assert "azimuth" in seen["text"]
    assert seen["hatched"] == pytest.approx([10, 100 * 0.1**0.5], abs=0.01)
    planes = [np.reshape(plane["errors"][0]["light"], (36, 36)) for plane in seen["data"]["slices"]]
    outside = max(planes[0][:, :4].max(), planes[1][:, :11].max())
    told = re.search(r"cover roughness 0.1 to 1, with the smaller roughness at least 0.32 .*", seen["narrowVerdict"])
    assert percents(told[0]) == pytest.approx([100 * outside], rel=0.01)
    assert any(abs(drawn["cuts"][0] - 50) > 3 for drawn in seen["slices"]), "every peak is on the middle row"


def test_a_closed_form_against_a_table(opened, fitted):
    seen = opened(fitted("--format", "analytic"), "--against", fitted("--size", "4"))
    assert "closed form" in seen["text"] and "no texture" in seen["text"]
    assert "Under ltcfit's shader, table A is better." in seen["narrowVerdict"]
    assert "bright highlights count most" in seen["narrowVerdict"]


def test_glass_against_another_glass(opened, fitted):
    glass = ("--brdf", "ggx-transmit", "--size", "16")
    seen = opened(fitted(*glass), "--against", fitted(*glass, "--param", "ior=1.2"))
    assert "Representative point" not in seen["text"] and "reflected" not in seen["narrowVerdict"]
    assert "It was fitted with ior = 1.2, and is scored here with ior = 1.5." in seen["text"]
    assert [table["judged"] for table in seen["data"]["tables"]] == [True, False] and "not judged" in seen["text"]
    assert "The verdict is good because" in seen["text"] and outlined_cells(seen) > 100
    before, larger, deeper = (seen["live"][name] for name in ("live-f0", "live-size", "live-height"))
    assert larger["brightCount"] > 1.1 * before["brightCount"], "the lit patch does not grow with the light"
    assert abs(deeper["brightRow"] - larger["brightRow"]) > 0.5, "the lit patch does not follow the light"


def test_shows_where_one_lobe_is_not_enough(opened, ltcfit, root, tmp_path):
    (tmp_path / "twin.c").write_text(TWIN_LOBES)
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-I", root / "src", "twin.c", "-o", "twin.so"],
                   cwd=tmp_path, check=True)
    ltcfit("fit", "--plugin", tmp_path / "twin.so", "--size", "16", "-o", tmp_path / "table")
    seen = opened(tmp_path / "table", "--plugin", tmp_path / "twin.so")
    assert "One lobe cannot represent </script><marquee>'twin'" in seen["text"]
    assert "marquee" not in seen["tags"]
    assert "With one lobe, the lobe error stays above 20% inside the outline" in seen["text"]
    assert 400 < outlined_cells(seen) < 676  # the two lobes merge near normal incidence
