"""`ltcfit check`: its scores, limits and faults."""
import math
import shutil

import numpy as np
import pytest

QUICK = ("--points", 256, "--samples", 512)
DDS_HEADER = 128

# What an independent implementation scored the reference at, on 3,000 points and 12,000 lights.
REFERENCE = {"lobe": 0.180, "lobe_p99": 0.684, "light": 0.0347, "dielectric": 0.056, "clipless": 0.0432,
             "leak": 0.0318, "albedo": 0.0043, "noise": 0.00025}


def with_texel(source, folder, texel, cell=64 * 20 + 30):
    """Copies a table's two DDS files, with one texel of the first replaced."""
    data = bytearray((source / "ltc_1.dds").read_bytes())
    start = DDS_HEADER + 8 * cell
    data[start:start + 8] = np.array(texel, "<f2").tobytes()
    (folder / "ltc_1.dds").write_bytes(data)
    (folder / "ltc_2.dds").write_bytes((source / "ltc_2.dds").read_bytes())
    return folder / "ltc_1.dds", folder / "ltc_2.dds"


@pytest.mark.slow
def test_the_reference_scores_as_it_does_elsewhere(ltcfit, peers):
    result = ltcfit.json("check", peers / "reference" / "ltc_1.dds", peers / "reference" / "ltc_2.dds")
    assert {name: result["metrics"][name] for name in REFERENCE} == pytest.approx(REFERENCE, rel=0.05)
    bands = [band["metrics"]["light"] for band in result["bands"]]
    assert bands[1:] == pytest.approx([0.042, 0.101, 0.129, 0.064], rel=0.05)
    assert bands[0] == pytest.approx(0.0051, rel=0.12)  # a few lights make this band, so the outside figure is rough
    assert result["faults"]["flushed"] == 72
    assert result["passed"] and result["verdict"]["grade"] == "good"
    assert (result["shader"], result["horizon"]) == ("stock", "clip")


@pytest.mark.slow
def test_the_published_anisotropic_table_is_scored_despite_its_singular_cells(ltcfit, peers):
    result = ltcfit.json("check", peers / "anisotropic" / "alpha_lambda_theta_phi.npy", status=1)
    assert result["metrics"]["lobe"] == pytest.approx(0.271, rel=0.05)
    assert result["metrics"]["lobe_p99"] == pytest.approx(1.42, rel=0.05)
    assert result["metrics"]["albedo"] is None and result["metrics"]["fresnel"] is None
    assert result["faults"]["singular"] == 48
    assert result["mistakes"] == []


@pytest.mark.slow
def test_the_text_has_every_metric_and_a_verdict(ltcfit, fitted):
    text = ltcfit("check", fitted()).stdout
    for name, value in ltcfit.metrics(fitted()).items():
        row = next(line for line in text.splitlines() if line.startswith(name + " "))
        assert float(row.split()[1]) == pytest.approx(value, abs=1e-5)
    assert "follows ggx well" in text and "Worst cells" in text and text.endswith("PASS\n")


@pytest.mark.slow
def test_scores_depend_on_the_seed_a_little_and_on_nothing_else(ltcfit, fitted):
    outputs = {ltcfit("check", fitted(), "--json", *QUICK, *words).stdout
               for words in [("--threads", 1), ("--threads", 3), ("--isa", "baseline"), ("--isa", "avx2")]}
    assert len(outputs) == 1
    first, second = ltcfit.metrics(fitted()), ltcfit.metrics(fitted(), "--seed", 1)
    for name in "lobe", "lobe_p99", "light", "clipless", "leak", "albedo":
        assert first != second and first[name] == pytest.approx(second[name], rel=0.04)


@pytest.mark.slow
def test_more_samples_change_little(ltcfit, fitted):
    usual = ltcfit.metrics(fitted("--lobes", 2), "--points", 512)
    exact = ltcfit.metrics(fitted("--lobes", 2), "--points", 512, "--samples", 32768)
    for name in "lobe", "light":
        assert usual[name] == pytest.approx(exact[name], rel=0.03)
    assert usual["albedo"] == pytest.approx(exact["albedo"], abs=2e-5)


def test_every_limit_must_hold(ltcfit, fitted):
    ltcfit("check", fitted(), *QUICK, "--max", "Light=0.05", "--max", "lobe=0.2")
    result = ltcfit.json("check", fitted(), *QUICK, "--max", "light=0.001", "--max", "lobe=0.2", "--max=leak=0",
                         status=1)
    assert not result["passed"]
    assert [failure.split()[0] for failure in result["failures"]] == ["light", "leak"]


def test_a_limit_on_a_metric_that_the_table_lacks_fails(ltcfit, fitted):
    result = ltcfit.json("check", fitted("--size", 4), *QUICK, "--max", "noise=1", status=1)
    assert result["metrics"]["noise"] is None
    assert "cannot be measured" in result["failures"][0]


@pytest.mark.parametrize("words, named", [
    (("--max", "lite=0.02"), "lobe_p99"), (("--max", "light"), "METRIC=VALUE"), (("--max", "light=0,02"), "'0,02'"),
    (("--max", "light=nan"), "'nan'"), (("--light", "cone"), "sphere"), (("--points", 0), "--points"),
    (("--brdf", "ggx-aniso"), "ggx-aniso")])
def test_a_wrong_call_gets_one_line(ltcfit, fitted, tmp_path, words, named):
    done = ltcfit("check", *with_texel(fitted(), tmp_path, [1, 0, 0, 1]), *words, status=2)
    assert named in done.stderr and done.stderr.count("\n") == 1 and not done.stdout


@pytest.mark.parametrize("texel, fault", [([math.nan, 0, 0, 1], "not_finite"), ([1, math.inf, 0, 1], "not_finite"),
                                          ([1, 1, 1, 1], "singular")])
@pytest.mark.slow
def test_a_broken_texel_fails(ltcfit, fitted, tmp_path, texel, fault):
    result = ltcfit.json("check", *with_texel(fitted(), tmp_path, texel), status=1)
    assert result["faults"][fault] == 1 and result["verdict"]["grade"] == "broken"
    assert result["mistakes"] == [] and result["metrics"]["lobe"] < 0.2


@pytest.mark.slow
def test_only_halves_can_be_flushed(ltcfit, fitted, tmp_path):
    files = with_texel(fitted(), tmp_path, [1, 0, 0, 2**-16], cell=0)
    assert ltcfit.json("check", *files, *QUICK)["faults"]["flushed"] == 1
    for words, flushed in (["--encoding", "float"], 0), (["--target", "threejs"], 1):
        ltcfit("convert", *files, *words, "-o", tmp_path / words[1])
        assert ltcfit.json("check", tmp_path / words[1], *QUICK)["faults"]["flushed"] == flushed


@pytest.mark.parametrize("light", ["rect", "polygon", "disk", "ellipse", "sphere", "tube", "textured"])
def test_the_table_beats_a_representative_point_on_every_light(ltcfit, fitted, light):
    metrics = ltcfit.metrics(fitted(), *QUICK, "--light", light)
    assert 0.005 < metrics["light"] < metrics["representative"]


@pytest.mark.slow
def test_a_textured_rectangle_has_under_half_the_error_of_one_round_blur(ltcfit, fitted):
    assert ltcfit.metrics(fitted(), "--light", "textured")["light"] <= 0.042


@pytest.mark.slow
def test_the_integrator_can_be_chosen(ltcfit, fitted):
    metrics = ltcfit.metrics(fitted(), *QUICK, "--shader", "stock", "--horizon", "ratio")
    assert metrics["light"] == metrics["clipless"]
    assert ltcfit.metrics(fitted(), *QUICK, "--f0", 0.04)["light"] == ltcfit.metrics(fitted(), *QUICK)["dielectric"]


@pytest.mark.parametrize("words", ["check", "render -o a.png",
                                   "shade --roughness 0.5 --cos-theta 0.5 --sphere 0,0,2 --radius 1"])
def test_samples_are_refused_for_a_stock_shader(ltcfit, fitted, tmp_path, words):
    command, *more = [tmp_path / word if word == "a.png" else word for word in words.split()]
    refusal = ltcfit(command, fitted("--size", "16"), *more, "--shader", "stock", "--brdf-samples", 5, status=2)
    assert "does not apply to a stock shader" in refusal.stderr


@pytest.mark.parametrize("words, files", [("--size 16", "."), ("--size 16 --format h", "ltc.h"),
                                          ("--format analytic", ".")])
def test_a_table_is_scored_with_the_samples_that_its_shader_takes(ltcfit, fitted, tmp_path, words, files):
    usual, cheap = fitted(*words.split()), fitted(*words.split(), "--brdf-samples", 1)
    found = ltcfit.json("check", cheap if files == "." else shutil.copy(cheap / files, tmp_path), *QUICK)
    assert found["brdf_samples"] == 1 and found["metrics"] == ltcfit.metrics(usual, *QUICK, "--brdf-samples", 1)
    assert found["metrics"] != ltcfit.metrics(cheap, *QUICK, "--brdf-samples", 3) == ltcfit.metrics(usual, *QUICK)


def test_a_target_is_scored_under_its_engines_shader(ltcfit, fitted):
    table = fitted("--target", "threejs")
    stock, ours = ltcfit.json("check", table, *QUICK), ltcfit.json("check", table, *QUICK, "--shader", "ltcfit")
    assert (stock["shader"], stock["horizon"], ours["shader"]) == ("stock", "ratio", "ltcfit")
    assert all(ours["metrics"][name] < 0.6 * stock["metrics"][name] for name in ("light", "dielectric"))
    assert "Shader  stock" in ltcfit("check", table, *QUICK).stdout


@pytest.mark.slow
def test_grazing_views_and_low_strips_have_figures_of_their_own(ltcfit, fitted):
    words = (fitted(), "--shader", "stock", "--samples", 512)
    usual, strips = ltcfit.metrics(*words), ltcfit.metrics(*words, "--light", "strip")
    assert usual["strip"] == pytest.approx(strips["light"], rel=0.15)
    assert min(usual["grazing"], usual["strip"]) > 2 * usual["light"]


@pytest.mark.slow
def test_every_model_is_scored(ltcfit, fitted):
    for name in [line.split()[0] for line in ltcfit("list", "brdfs").stdout.splitlines()]:
        table = fitted("--brdf", name, "--size", 4 if "aniso" in name else 16)
        result = ltcfit.json("check", table, *QUICK)
        assert result["brdf"]["name"] == name and result["brdf"]["closer"] is None
        assert 0 < result["metrics"]["lobe"] < 1 and 0 < result["metrics"]["light"] < 0.5, name


@pytest.mark.slow
def test_the_verdict_says_where_one_lobe_is_not_enough(ltcfit, fitted):
    verdict = ltcfit.json("check", fitted("--brdf", "charlie"), "--shader", "stock")["verdict"]
    assert verdict["grade"] == "unrepresentable"
    assert verdict["headline"].startswith("One lobe cannot represent charlie at roughness")


def test_a_folder_with_no_target_is_scored_under_our_shader(ltcfit, fitted):
    result = ltcfit.json("check", fitted(), *QUICK)
    assert (result["shader"], result["horizon"]) == ("ltcfit", "smooth")
