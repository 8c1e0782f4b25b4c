"""What `fit` promises about its tables, as `check` scores the written files."""
import json
import os
import pty
import subprocess

import numpy
import pytest

ISOTROPIC = ["ggx", "ggx-separable", "ggx-multiscatter", "ggx-transmit", "beckmann", "cook-torrance", "ward",
             "blinn-phong", "disney-diffuse", "oren-nayar", "charlie", "sheen-volume"]
METAL = ("--f0", 1)
STOCK = ("--shader", "stock")


def texels(path):
    return numpy.fromfile(path, "<f2", offset=128).astype(float).reshape(-1, 4)


def assert_within(metrics, **limits):
    assert {name: metrics[name] for name, limit in limits.items() if not metrics[name] <= limit} == {}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def reference(ltcfit, peers):
    return ltcfit.json("check", peers / "reference" / "ltc_1.dds", peers / "reference" / "ltc_2.dds")


@pytest.mark.slow
def test_the_default_table(ltcfit, fitted):
    assert_within(ltcfit.metrics(fitted()), albedo=0.0005, noise=0.0003)
    assert_within(ltcfit.metrics(fitted(*METAL)), lobe=0.108, lobe_p99=0.5, leak=0.005, albedo=0.0005, noise=0.0003)


@pytest.mark.parametrize("words, horizon", [
    ((), "clip"), (("--lobes", 2), "clip"),
    (("--format", "analytic"), "clip"), (("--target", "threejs"), "ratio"),
    (("--target", "unity-hdrp"), "ratio"), (("--target", "ogre"), "sphere"), (("--target", "godot"), "clip"),
    (("--target", "o3de"), "clip"), (("--target", "paper2016"), "clip")])
@pytest.mark.slow
def test_under_a_stock_shader_neither_material_loses_to_the_reference(ltcfit, fitted, peers, words, horizon):
    theirs = ltcfit.metrics(peers / "reference", *STOCK, "--horizon", horizon)
    assert_within(ltcfit.metrics(fitted(*words), *STOCK), light=theirs["light"], dielectric=theirs["dielectric"])


@pytest.mark.slow
def test_fitted_for_a_dielectric_it_has_about_half_the_error_there(ltcfit, fitted, reference):
    ours = ltcfit.metrics(fitted("--f0", 0.04), *STOCK)
    assert_within(ours, dielectric=0.55 * reference["metrics"]["dielectric"])


@pytest.mark.parametrize("words", [("--lobes", 2, "--size", 16), ("--brdf", "ggx-aniso", "--size", 5),
                                   ("--format", "analytic"), ("--objective", "paper", "--size", 16),
                                   ("--brdf", "beckmann", "--size", 16)])
@pytest.mark.slow
def test_every_kind_of_fit_favours_the_material_that_it_is_for(ltcfit, fitted, words):
    metal, plastic = (ltcfit.metrics(fitted(*words, "--f0", f0), *STOCK, "--points", 512) for f0 in (1, 0.04))
    assert metal["light"] < plastic["light"] and plastic["dielectric"] < metal["dielectric"]


def test_only_specular_reflections_are_shaped_for_an_f0(fitted):
    def recorded(*words):
        folder = fitted("--brdf", "ward,charlie,oren-nayar,ggx-transmit", "--size", 8, *words)
        return [brdf["f0"] for brdf in json.loads((folder / "ltc.json").read_text())["brdfs"]]

    assert recorded() == [0.2, 1, 1, 1] and recorded("--f0", 0.5) == [0.5, 1, 1, 1]


@pytest.mark.slow
def test_fitted_for_a_metal_it_has_half_the_error_of_the_reference(ltcfit, fitted, reference):
    ours, theirs = ltcfit.json("check", fitted(*METAL), *STOCK), reference["metrics"]
    assert_within(ours["metrics"], light=0.5 * theirs["light"], clipless=0.76 * theirs["clipless"],
                  lobe_mirror=theirs["lobe_mirror"])
    for band, other in zip(ours["bands"], reference["bands"], strict=True):
        assert_within(band["metrics"], **{name: other["metrics"][name] for name in ("lobe", "light", "clipless")})


@pytest.mark.slow
def test_two_lobes(ltcfit, fitted):
    assert_within(ltcfit.metrics(fitted("--lobes", 2, *METAL)), lobe=0.058, noise=0.001)


@pytest.mark.slow
def test_two_lobes_have_a_quarter_of_the_error(ltcfit, fitted, reference):
    assert_within(ltcfit.metrics(fitted("--lobes", 2, *METAL), *STOCK), light=0.25 * reference["metrics"]["light"])


@pytest.mark.slow
def test_small_tables_gain_from_refining(ltcfit, fitted):
    small = ltcfit.metrics(fitted("--size", 16, *METAL), *STOCK)
    assert_within(small, lobe=0.13, light=0.022)
    assert_within(ltcfit.metrics(fitted("--size", 32, *METAL)), lobe=0.11)
    assert ltcfit.metrics(fitted("--size", 16, *METAL, "--unrefined"))["lobe"] > 1.1 * small["lobe"]


@pytest.mark.slow
def test_anisotropic(ltcfit, fitted):
    assert_within(ltcfit.metrics(fitted("--brdf", "ggx-aniso", "--size", 8, *METAL)), lobe=0.21, lobe_p99=0.9)


@pytest.mark.slow
def test_the_paper_objective_gives_the_published_table(fitted, peers):
    ours = texels(fitted("--objective", "paper") / "ltc_1.dds")
    assert abs(ours - texels(peers / "reference" / "ltc_1.dds")).mean() <= 0.003


@pytest.mark.parametrize("model", ISOTROPIC)
@pytest.mark.slow
def test_every_model_beats_the_paper_objective(ltcfit, fitted, model):
    # The published method misses a Gaussian's peak, and leaves steps in other models; `check` says so.
    faulty = model in ("beckmann", "cook-torrance", "ward", "blinn-phong", "oren-nayar", "charlie", "sheen-volume")
    paper = ltcfit.json("check", fitted("--brdf", model, "--objective", "paper", "--unchecked"), *STOCK,
                        status=int(faulty))["metrics"]
    ours = ltcfit.metrics(fitted("--brdf", model, *METAL), *STOCK)
    assert ours["lobe"] < paper["lobe"] and ours["light"] < paper["light"] and ours["noise"] <= 0.001
    assert ltcfit.metrics(fitted("--brdf", model), "--points", 64)["noise"] <= 0.001


@pytest.mark.parametrize("words", [("--size", 32), ("--target", "o3de"), ("--size", 32, "--lobes", 2),
                                   ("--brdf", "charlie", "--matrix", "M")])
@pytest.mark.slow
def test_small_tables_and_other_forms_are_quiet(ltcfit, fitted, words):
    assert ltcfit.metrics(fitted(*words))["noise"] <= 0.001


def test_no_model_is_left_out(ltcfit):
    assert {line.split()[0] for line in ltcfit("list", "brdfs").stdout.splitlines()} == {*ISOTROPIC, "ggx-aniso"}


@pytest.mark.parametrize("words", [("--threads", 1, "--isa", "baseline"), ("--threads", 3, "--isa", "avx2")])
def test_the_bytes_do_not_depend_on_the_machine(fitted, words):
    assert contents(fitted(*words)) == contents(fitted())


def test_the_shipped_table_is_current(root, fitted):
    """After a change to the fitter, run scripts/regenerate."""
    for name in ("ltc_1.dds", "ltc_2.dds"):
        assert abs(texels(root / "data" / "ggx" / name) - texels(fitted() / name)).mean() <= 1e-4
    assert (root / "data" / "ggx" / "ltc.glsl").read_text() == (fitted() / "ltc.glsl").read_text()


@pytest.mark.parametrize("words, cause", [
    (("--size", "1"), "--size cannot be '1'"),
    (("--size", "64x1025"), "from 2 to 1024"),
    (("--size", "64x"), "--size"),
    (("--objective", "l2"), "choose from l1, paper"),
    (("--lobes", "3"), "--lobes cannot be '3'; give a whole number from 1 to 2"),
    (("--f0", "0"), "--f0 cannot be '0'"),
    (("--f0", "0.04", "--brdf", "charlie"), "not a specular reflection"),
    (("--threads", "many"), "--threads"),
    (("--sise", "8"), "no option --sise; it takes"),
    (("--lobes", "2", "--objective", "paper"), "one lobe"),
    (("stray",), "'stray'"),
    (("--size",), "--size needs a value"),
])
def test_a_wrong_call_names_its_cause(ltcfit, tmp_path, words, cause):
    done = ltcfit("fit", "-o", tmp_path / "table", *words, status=2)
    assert cause in done.stderr and done.stderr.count("\n") == 1
    assert not (tmp_path / "table").exists()


def test_progress_shows_on_a_terminal_only(ltcfit, tmp_path):
    assert ltcfit("fit", "-o", tmp_path).stderr == ""
    screen, terminal = pty.openpty()
    with subprocess.Popen([ltcfit.path, "fit", "--size", "1024", "--threads", "1", "-o", tmp_path],
                          stderr=terminal) as long_fit:
        os.close(terminal)
        shown = os.read(screen, 100)
        long_fit.terminate()
    os.close(screen)
    assert shown.startswith(b"\rfit") and b"%" in shown


@pytest.mark.parametrize("words", [(), ("--size", 16)])
def test_no_texel_reflects_more_than_it_gets(fitted, words):
    magnitude, fresnel = texels(fitted(*words) / "ltc_2.dds").T[:2]
    assert numpy.all((0 <= fresnel) & (fresnel <= magnitude) & (magnitude <= 1))


def test_threads_that_cannot_start_are_done_without(ltcfit, fitted, run, tmp_path):
    run("cc", "-shared", "-fPIC", "-xc", "-o", tmp_path / "refuse.so", "-", input="int pthread_create() { return 11; }")
    ltcfit("fit", "--size", 8, "--threads", 4, "-o", tmp_path / "alone",
           env={"LD_PRELOAD": str(tmp_path / "refuse.so"), "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"})
    assert (tmp_path / "alone" / "ltc_1.dds").read_bytes() == (fitted("--size", 8) / "ltc_1.dds").read_bytes()


@pytest.mark.parametrize("words", ["--brdf sheen-volume --size 32", "--target openpbr-fuzz"])
@pytest.mark.slow
def test_the_lobes_of_black_texels_are_no_jump(ltcfit, tmp_path, words):
    assert ltcfit("fit", *words.split(), "-o", tmp_path).stderr == ""


@pytest.mark.slow
def test_a_table_by_the_published_method_gains_from_our_shader(ltcfit, fitted):
    folder = fitted("--objective", "paper")
    ours, stock = ltcfit.metrics(folder), ltcfit.metrics(folder, *STOCK)
    assert ours["light"] < stock["light"] and ours["dielectric"] < stock["dielectric"]
    assert "(surface, LTC_SPHERE, true)" in (folder / "ltc.glsl").read_text()
    assert "(surface, LTC_SMOOTH, true)" in (fitted() / "ltc.glsl").read_text()
