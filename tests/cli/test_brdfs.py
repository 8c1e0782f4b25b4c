"""--brdf, --param, --plugin and `list brdfs`."""
import re
import subprocess

import numpy as np
import pytest

NAMES = ["ggx", "ggx-aniso", "ggx-separable", "ggx-multiscatter", "ggx-transmit", "beckmann", "cook-torrance", "ward",
         "blinn-phong", "disney-diffuse", "oren-nayar", "charlie", "sheen-volume"]
BELOW = "-2,-1,-1 -2,1,-1 -0.6,1,-1 -0.6,-1,-1"
ABOVE = "-2,-1,1 -2,1,1 -0.6,1,1 -0.6,-1,1"


@pytest.fixture
def compiled(root, tmp_path):
    def build(*flags, source="tests/cli/plugins/ggx.c", name="my_brdf.so"):
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-I", root / "src", *flags, root / source,
                        "-o", tmp_path / name, "-lm"], check=True)
        return tmp_path / name

    return build


def truth(ltcfit, folder, polygon, *words):
    return ltcfit.json("shade", folder, "--roughness", 0.5, "--cos-theta", 0.5, "--polygon", polygon, *words)["truth"]


def refusal(ltcfit, *words, status=2):
    message = ltcfit(*words, status=status).stderr
    assert message.count("\n") == 1
    return message


def test_list_shows_names_parameters_and_defaults(ltcfit):
    lines = {line.split()[0]: line for line in ltcfit("list", "brdfs").stdout.splitlines()}
    assert list(lines) == NAMES
    assert "ior=1.5 (0.25 to 4)" in lines["ggx-transmit"]
    assert "form=eon (eon, classic)" in lines["oren-nayar"]


def test_parameters_come_from_the_table_unless_overridden(ltcfit, fitted):
    water = fitted("--brdf", "ggx-transmit", "--param", "ior=1.33", "--size", "8")
    glass = fitted("--brdf", "ggx-transmit", "--size", "8")
    assert truth(ltcfit, water, BELOW) == truth(ltcfit, glass, BELOW, "--param", " IOR = 1.33")
    assert truth(ltcfit, water, BELOW) != truth(ltcfit, glass, BELOW)


def test_a_parameter_goes_to_each_model_that_has_it(ltcfit, fitted):
    several = fitted("--brdf", "ward, beckmann", "--brdf", "Oren-Nayar", "--param", "form=classic", "--size", "8")
    for name in ["ward", "oren-nayar"]:
        recorded = truth(ltcfit, several, ABOVE, "--brdf", name)
        assert recorded == truth(ltcfit, several, ABOVE, "--brdf", name, "--param", "form=classic")
        assert recorded != truth(ltcfit, fitted("--brdf", name, "--size", "8"), ABOVE)


@pytest.mark.parametrize("words, expected", [
    (["--brdf", "ggx,phong"], "'phong'; choose from ggx, "),
    (["--brdf", "ward,ggx", "--brdf", "Ward"], "--brdf gives the BRDF ward twice"),
    (["--param", "ior"], "give K=V"),
    (["--brdf", "beckmann,ggx-transmit", "--param", "eta=2"], "beckmann takes none; ggx-transmit takes ior=1.5 (0.25"),
    (["--param", "visibility=smith"], "cannot be 'smith'; choose from correlated, "),
    *((["--brdf", "ggx-transmit", "--param", "ior=" + value], f"'{value}'; give a number from 0.25 to 4")
      for value in ["9", "nan", "1,5", ""]),
])
def test_a_wrong_call_lists_what_is_allowed(ltcfit, tmp_path, words, expected):
    assert expected in refusal(ltcfit, "fit", *words, "-o", tmp_path / "out")


@pytest.mark.slow
def test_ggx_without_a_sampler_fits_as_well_as_the_built_in(ltcfit, fitted, compiled, tmp_path):
    compiled()
    ltcfit("fit", "--plugin", "my_brdf.so", "-o", "out", cwd=tmp_path)
    own = ltcfit.metrics(tmp_path / "out", "--plugin", tmp_path / "my_brdf.so")
    built_in = ltcfit.metrics(fitted("--f0", 0.4))  # the default for a plug-in
    for metric in ["lobe", "lobe_mirror"]:
        assert own[metric] == pytest.approx(built_in[metric], rel=0.05)
    assert own["noise"] <= 0.001


def test_a_render_without_a_sampler_matches_the_built_in(ltcfit, fitted, compiled, tmp_path):
    def difference(name, *words):
        text = ltcfit("render", fitted(), "--size", "240x160", "--shader", "stock", *words,
                      "-o", tmp_path / name).stdout
        return float(re.search(r"by ([\d.]+)%", text)[1])

    plugin = ("--plugin", compiled())
    assert difference("a.png", *plugin, "--threads", 1) == pytest.approx(difference("built_in.png"), rel=0.05)
    difference("b.png", *plugin, "--threads", 3)
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


def test_only_the_option_loads_code(ltcfit, compiled, tmp_path):
    plugin = compiled(source="docs/examples/my_brdf.c")
    out = tmp_path / "out"
    ltcfit("fit", "--plugin", plugin, "--param", "masking=0.5", "--size", 8, "-o", out)
    assert "'my-coat', which is not built in; give its file with --plugin" in refusal(ltcfit, "check", out)
    recorded = truth(ltcfit, out, ABOVE, "--plugin", plugin)
    assert 0 < recorded < truth(ltcfit, out, ABOVE, "--plugin", plugin, "--param", "masking=0.25")
    ltcfit("convert", out, "--format", "json", "-o", tmp_path / "converted")


@pytest.mark.slow
def test_volumetric_sheen_has_the_published_albedo(fitted, peers):
    folder = fitted("--brdf", "sheen-volume", "--size", 32, "--axes", "roughness,cos-theta", "--format", "npy")
    published = np.load(peers / "sheen" / "ltc_table_sheen_volume.npy")[..., 2]
    assert np.max(np.abs(np.load(folder / "ltc_2.npy")[..., 0] - published)) <= 0.01


AT_INPUT = r" at roughness [\d.]+, view \(.+\), light \(.+\)"


@pytest.mark.parametrize("flag, pattern", [
    ("-DSYMBOL=other", "my_brdf.so: it lacks the symbol ltcfit_plugin_model"),
    ("-DVERSION=3", "has version 3, and this ltcfit takes 1 to 2"),
    ('-DNAME="ggx"', "ggx is the name of a built-in BRDF"),
    ("-DBAD_VALUE=NAN", r"evaluate\(\) gave the value NaN" + AT_INPUT),
    ("-DBAD_VALUE=-1", "-1, which is negative," + AT_INPUT),
    ("-DCANCELLING", "the value Inf" + AT_INPUT + "; floats cancel"),
    ("-DUNDER", "my-ggx has light only under the surface, so its flags must have LTCFIT_MODEL_TRANSMITS"),
    ("-DBLACK", "my-ggx is 0 for every roughness, view and light"),
    ("-DLOPSIDED", "symmetric in y.*" + AT_INPUT),
    ("-DWRONG_SAMPLER", "its sampler disagrees with its density.*" + AT_INPUT),
])
def test_a_faulty_plug_in_is_told_which_fault_and_where(ltcfit, compiled, tmp_path, flag, pattern):
    message = refusal(ltcfit, "fit", "--plugin", compiled(flag), "--size", 8, "-o", tmp_path / "out")
    assert re.search(pattern, message), message
    assert not (tmp_path / "out" / "ltc.json").exists()


def test_ground_truth_is_never_drawn_from_a_wrong_sampler(ltcfit, fitted, compiled):
    message = refusal(ltcfit, "shade", fitted(), "--plugin", compiled("-DWRONG_SAMPLER"),
                      "--roughness", 0.5, "--cos-theta", 0.5, "--polygon", ABOVE)
    assert "its sampler disagrees with its density" in message


def test_a_file_that_is_no_library_is_named(ltcfit, root, tmp_path):
    for path in [tmp_path / "absent.so", root / "docs" / "examples" / "my_brdf.c"]:
        assert path.name in refusal(ltcfit, "fit", "--plugin", path, "-o", tmp_path / "out", status=3)


def test_a_plugin_beside_another_brdf_is_fitted_too_or_refused(ltcfit, compiled, tmp_path):
    plugin = ("--plugin", compiled(source="docs/examples/my_brdf.c"))
    ltcfit("fit", *plugin, "--brdf", "ward", "--size", 8, "-o", tmp_path / "both")
    assert len({truth(ltcfit, tmp_path / "both", ABOVE, *words)
                for words in [plugin, ("--brdf", "ward"), (*plugin, "--brdf", "My-Coat")]}) == 2
    message = refusal(ltcfit, "check", tmp_path / "both", *plugin, "--brdf", "ward")
    assert "--plugin gives the BRDF my-coat, and --brdf asks for ward" in message
    assert "my-coat twice" in refusal(ltcfit, "fit", *plugin, *plugin, "-o", tmp_path / "out")
