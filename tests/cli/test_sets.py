"""--vary, BRDFs with names and parameters of their own, and sets of isotropic and anisotropic tables."""
import json

import numpy as np
import pytest
from test_header import assert_same_lobe, library_lobes, looked_up, run_program

GLASS = ("--brdf", "ggx-transmit")
VARIED = (*GLASS, "--vary", "ior=1.2:2.0:9", "--size", 24)
MIXED = ("--brdf", "ggx-aniso,water=ggx-transmit:ior=1.33,glass=ggx-transmit,ggx", "--vary", "ior=1.4:1.6:2",
         "--size", 12, "--anisotropic-size", "4x3x5x3")
BELOW = ("--roughness", 0.5, "--cos-theta", 0.5, "--polygon", "-2,-1,-1 -2,1,-1 -0.6,1,-1 -0.6,-1,-1")
FEW = ("--points", 1024, "--samples", 1024)


def manifest(folder):
    return json.loads((folder / "ltc.json").read_text())


def layer_values(folder):
    return [float(brdf["params"]["ior"]) for brdf in manifest(folder)["brdfs"]]


def test_glass_is_spaced_evenly_in_the_inverse_of_its_index(fitted):
    """The sine of the refracted direction is linear in that."""
    assert 1 / np.array(layer_values(fitted(*VARIED))) == pytest.approx(np.linspace(1 / 1.2, 1 / 2, 9), abs=0.012)


@pytest.mark.slow
@pytest.mark.parametrize("lobes, layer", [(1, 0), (1, 7), (2, 4)])
def test_between_layers_is_as_good_as_a_fit_there(ltcfit, fitted, lobes, layer):
    folder = fitted(*VARIED, "--lobes", lobes)
    index = f"ior={np.mean(layer_values(folder)[layer:layer + 2]):.4f}"
    own = fitted(*GLASS, "--param", index, "--size", 24, "--lobes", lobes)
    assert ltcfit.metrics(folder, "--param", index, *FEW)["light"] <= 1.2 * ltcfit.metrics(own, *FEW)["light"]


def test_a_layer_is_the_fit_at_its_value(ltcfit, fitted):
    layer = ltcfit.json("shade", fitted(*VARIED), "--param", "ior=2", *BELOW)
    alone = ltcfit.json("shade", fitted(*GLASS, "--param", "ior=2", "--size", 24), *BELOW)
    assert (layer["lobes"], layer["truth"]) == (alone["lobes"], alone["truth"])


@pytest.mark.slow
def test_a_plugin_can_vary(ltcfit, run, root, tmp_path):
    plugin = ("--plugin", tmp_path / "coat.so")
    run("cc", "-O2", "-shared", "-fPIC", "-I", root / "src", root / "docs/examples/my_brdf.c", "-o", plugin[1], "-lm")
    ltcfit("fit", *plugin, "--vary", "masking=0.25:1:4", "--size", 12, "-o", tmp_path / "out")
    albedo = ltcfit.metrics(tmp_path / "out", *plugin, "--param", "masking=0.6", "--points", 256)["albedo"]
    assert albedo < 0.01


@pytest.mark.slow
def test_a_plugin_picks_no_table_from_its_set(ltcfit, run, root, tmp_path):
    plugin = ("--plugin", tmp_path / "coat.so")
    run("cc", "-O2", "-shared", "-fPIC", "-I", root / "src", root / "docs/examples/my_brdf.c", "-o", plugin[1], "-lm")
    ltcfit("fit", *plugin, "--brdf", "ggx,a=my-coat,b=my-coat:masking=0.7,charlie", "--size", 8, "-o", tmp_path / "set")
    ltcfit("convert", tmp_path / "set", *plugin, "--format", "ktx2", "-o", tmp_path / "new")
    assert manifest(tmp_path / "new")["brdfs"] == manifest(tmp_path / "set")["brdfs"]
    assert len(ltcfit.json("check", tmp_path / "set", *plugin, "--points", 64)["others"]) == 3
    assert ltcfit.json("check", tmp_path / "set", *plugin, "--brdf", "b", "--points", 64)["others"] == []
    ltcfit("fit", "--brdf", "ggx,charlie", "--size", 8, "-o", tmp_path / "other")
    assert "no table for 'my-coat'" in ltcfit("check", tmp_path / "other", *plugin, status=2).stderr


@pytest.mark.slow
def test_convert_keeps_a_presets_bindings_and_example(ltcfit, tmp_path):
    words = ("--format", "ktx2,wgsl", "--prefix", "area")
    ltcfit("fit", "--preset", "gltf", "--size", 8, "--anisotropic-size", 3, *words, "-o", tmp_path / "fit")
    ltcfit("convert", tmp_path / "fit", *words, "-o", tmp_path / "new")
    names = [sorted(path.name for path in (tmp_path / folder).iterdir()) for folder in ("fit", "new")]
    assert names[0] == names[1]
    example = (tmp_path / "new/ltc_gltf.wgsl").read_text()
    assert example == (tmp_path / "fit/ltc_gltf.wgsl").read_text() and ".dds" not in example
    ltcfit("convert", tmp_path / "fit", "--binding", "separate", "-o", tmp_path / "parted")
    assert not (tmp_path / "parted/ltc_gltf.glsl").exists()
    assert "with --brdf" in ltcfit("check", tmp_path / "fit", "--param", "ior=1.33", status=2).stderr


@pytest.mark.slow
def test_check_judges_halfway_between_layers(ltcfit, fitted):
    quick = ("--points", 64, "--samples", 256)
    sparse = fitted(*GLASS, "--vary", "ior=0.5:1:3", "--size", 8, "--unchecked")
    found = ltcfit.json("check", sparse, *quick, status=1)
    failures = found["failures"]
    assert failures[0].startswith("ggx-transmit at ior = 0.5: ") and "broken between" in found["verdict"]["headline"]
    assert failures and all("halfway to the next layer, at ior = 0." in failure for failure in failures)
    assert ltcfit.json("check", fitted(*VARIED), *quick)["passed"]


@pytest.mark.slow
def test_a_small_preset_passes_between_its_layers(ltcfit, fitted):
    assert ltcfit.json("check", fitted("--preset", "openpbr", "--size", 32), "--points", 16)["passed"]


def test_too_few_layers_get_a_warning(ltcfit, tmp_path):
    assert "too fast to blend from ior = 1 to" in ltcfit("fit", *GLASS, "--vary", "ior=1:2:3", "--size", 8,
                                                         "--unchecked", "-o", tmp_path / "few").stderr
    assert ltcfit("fit", *GLASS, "--vary", "ior=1.2:2:9", "--size", 8, "-o", tmp_path / "enough").stderr == ""


@pytest.mark.parametrize("words, cause", [
    *(((*GLASS, "--vary", text), "give NAME=LO:HI:N")
      for text in ["ior", "ior=1:2", "ior=2:1:3", "ior=1:2:1", "ior=1:2:2.5", "ior=1,2:2:3",
                   "ior=1:inf:3", "ior=1:2:3:4"]),
    ((*GLASS, "--vary", "ior=1.2:9:3"), "ior can vary from 0.25 to 4"),
    ((*GLASS, "--vary", "ior=0.5:1.5:3"), "cannot vary across 1"),
    (("--vary", "ior=1.2:2:3"), "no parameter 'ior'; ggx takes visibility"),
    (("--vary", "visibility=0:1:2"), "no numeric parameter"),
    ((*GLASS, "--vary", "ior=1.2:2:3", "--param", "ior=1.5"), "which this fit varies"),
    ((*GLASS, "--vary", "ior=1.2:2:3", "--format", "analytic"), "closed form cannot vary"),
    (("--brdf", "a=ggx-transmit,b=ggx-transmit", "--vary", "ior=1.2:2:40"), "at most 64 tables"),
    (("--brdf", "ggx-transmit:ior=1.3", "--param", "ior=1.5"), "a value of its own"),
    (("--brdf", "ggx-transmit:ior=9"), "give a number from 0.25 to 4"),
    (("--brdf", "ggx-transmit:ior=1.5,ggx-transmit"), "twice"),
    (("--brdf", "a-b=ggx,A_B=ward"), "names two tables"),
    (("--brdf", "a*/b=ggx"), "cannot name a table"),
    (("--brdf", "ggx,ggx-aniso", "--target", "reference"), "no --target holds"),
    (("--anisotropic-size", 4), "use --size"),
    (("--preset", "gltf", "--binding", "separate"), "array or atlas"),
    (("--preset", "gltf", "--second", "none"), "must hold both"),
])
def test_a_wrong_set_is_refused(ltcfit, tmp_path, words, cause):
    assert cause in ltcfit("fit", *words, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("words, cause", [
    (("shade", *BELOW, "--brdf", "glass"), "glass varies ior from 1.4 to 1.6; choose a value"),
    (("shade", *BELOW, "--brdf", "glass", "--param", "ior=1.33"), "holds ior from 1.4 to 1.6, not 1.33"),
    (("check", "--brdf", "ggx-transmit"), "several tables for 'ggx-transmit'; they hold water, glass, ggx, ggx-aniso"),
])
def test_a_wrong_choice_from_a_set_is_refused(ltcfit, fitted, words, cause):
    assert cause in ltcfit(words[0], fitted(*MIXED), *words[1:], status=2).stderr


def test_each_brdf_has_its_own_parameters(ltcfit, fitted):
    folder = fitted("--brdf", "ggx-transmit:ior=1.33, ggx-transmit", "--param", "ior=1.7", "--size", 12)
    for name, index in [("ggx-transmit", "ior=1.33"), ("ggx-transmit-2", "ior=1.7")]:
        alone = ltcfit.json("shade", fitted(*GLASS, "--param", index, "--size", 12), *BELOW)
        assert ltcfit.json("shade", folder, "--brdf", name, *BELOW)["lobes"] == alone["lobes"]


@pytest.mark.parametrize("words", [(), ("--binding", "array", "--format", "npy"),
                                   ("--binding", "atlas", "--format", "ktx2")])
def test_an_anisotropic_table_is_the_same_in_a_set(ltcfit, fitted, words):
    point = ("--roughness", 0.7, "--roughness-y", 0.4, "--cos-theta", 0.5, "--azimuth", 200)
    alone = library_lobes(ltcfit, fitted("--brdf", "ggx-aniso", "--size", "4x3x5x3", *words[2:]), *point)
    assert library_lobes(ltcfit, fitted(*MIXED, *words), "--brdf", "ggx-aniso", *point) == alone


def test_check_goes_through_every_layer_of_both_parts(ltcfit, fitted):
    first = ltcfit.json("check", fitted(*MIXED), "--points", 64, "--samples", 256)
    assert len(first["others"]) == 4 and first["passed"]


@pytest.mark.slow
def test_a_changed_anisotropic_file_fails_its_set(ltcfit, tmp_path):
    ltcfit("fit", *MIXED, "-o", tmp_path)
    with open(tmp_path / "ltc_aniso_2.dds", "r+b") as file:
        file.seek(400)
        file.write(bytes(64))
    assert "ltc_aniso_2.dds" in ltcfit("check", tmp_path, "--points", 64, "--samples", 256, status=1).stdout


def test_convert_keeps_a_set_whole_or_takes_one_value(ltcfit, fitted, tmp_path):
    ltcfit("convert", fitted(*MIXED), "--binding", "array", "--format", "ktx2", "-o", tmp_path / "all")
    before, after = manifest(fitted(*MIXED)), manifest(tmp_path / "all")
    assert (after["brdfs"], after["anisotropic"]["axes"]) == (before["brdfs"], before["anisotropic"]["axes"])
    ltcfit("convert", fitted(*MIXED), "--brdf", "glass", "--param", "ior=1.45", "-o", tmp_path / "one")
    assert layer_values(tmp_path / "one") == [1.45]


def test_a_rerun_removes_the_part_that_it_no_longer_has(ltcfit, tmp_path):
    ltcfit("fit", "--preset", "gltf", "--size", 4, "--anisotropic-size", 2, "-o", tmp_path)
    ltcfit("fit", "--size", 4, "-o", tmp_path)
    names = sorted(path.name for path in tmp_path.iterdir())
    assert names == ["ltc.glsl", "ltc.h", "ltc.json", "ltc_1.dds", "ltc_2.dds"]


@pytest.mark.parametrize("binding", ["separate", "array"])
def test_the_c_headers_blend_layers_and_stand_together(ltcfit, fitted, tmp_path, binding):
    folder = fitted(*MIXED, "--binding", binding, "--encoding", "float", "--prefix", "my")
    point = ("--roughness", 0.6, "--cos-theta", 0.4)
    glass, ggx = looked_up(folder, tmp_path, ["1, 1.47, 0.6, 0.4", "3, 9.0, 0.6, 0.4"], "c++")
    assert_same_lobe(glass, library_lobes(ltcfit, folder, "--brdf", "glass", "--param", "ior=1.47", *point)[0])
    assert_same_lobe(ggx, library_lobes(ltcfit, folder, "--brdf", "ggx", *point)[0])
    body = "const my_aniso_lobe it = my_aniso_lookup(0.6, 0.3, 0.4, 0.0); fwrite(&it, sizeof it, 1, stdout);"
    brushed = np.frombuffer(run_program(folder, tmp_path, body, second="ltc_aniso.h"), np.float32)
    assert_same_lobe(brushed, library_lobes(ltcfit, folder, "--brdf", "ggx-aniso", *point, "--roughness-y", 0.3)[0])
