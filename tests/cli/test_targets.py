"""Each engine's own files, and other projects' tables."""
import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from stored_files import QUICK, assert_same_numbers, numbers, read_dds

OWN_FILES = {
    "reference": ["ltc_1.dds", "ltc_2.dds", "ltc.h"],
    "threejs": ["RectAreaLightTexturesLib.js"],
    "babylon": ["areaLightsLTC.bin"],
    "playcanvas": ["area-light-luts.json"],
    "bevy": ["ltc.ktx2"],
    "godot": ["ltc_lut1.dds", "ltc_lut2.dds"],
    "o3de": ["ltc_mat_lutrgba32f.dds", "ltc_amp_lutrg32f.dds"],
    "unity-hdrp": ["LtcData.BRDF_GGX.cs"],
    "unity-hdrp14": ["LtcData.BRDF_GGX.cs"],
    "unity-hdrp11": ["LtcData.GGX.cs"],
    "blender": ["eevee_lut_ltc.h"],
    "unreal": ["LTC.h"],
    "ogre": ["ltc_1.dds", "ltc_2.dds"],
    "learnopengl": ["ltc_matrix.hpp"],
    "paper2016": ["ltc_mat.dds", "ltc_amp.dds", "ltc_tables.js"],
    "reference-webgl": ["ltc.js"],
}
FUNCTIONS = {"bevy": "wgsl", **dict.fromkeys(["godot", "blender", "ogre", "learnopengl"], "glsl"),
             **dict.fromkeys(["o3de", "unity-hdrp", "unity-hdrp14", "unity-hdrp11", "unreal"], "hlsl")}


def test_every_target_is_tested_and_documented(ltcfit, root):
    names = [line.split()[0] for line in ltcfit("list", "targets").stdout.splitlines()]
    assert set(names) == {*OWN_FILES, "aniso", "aniso2022", "openpbr-fuzz"}
    page = (root / "docs" / "engines.md").read_text()
    assert all(f"| `{name}` |" in page for name in names)


@pytest.mark.parametrize("target", OWN_FILES)
def test_a_target_writes_its_files_and_reads_back(ltcfit, fitted, tmp_path, target):
    folder = fitted("--target", target)
    corrected = not target.startswith(("unity", "paper"))  # which hold no Fresnel term to correct by
    assert ltcfit.metrics(folder, *QUICK, "--shader", "ltcfit")["light"] <= (0.014 if corrected else 0.035)
    function = [f"ltcfit_rect_specular.{FUNCTIONS[target]}"] if target in FUNCTIONS else []
    names = {path.name for path in folder.iterdir() if not path.name.startswith("area-lights")}  # but the add-on
    assert names == {*OWN_FILES[target], *function, "ltc.glsl", "ltc.json"}

    # Alone and with no description of ours in them, the files give the same numbers.
    bare = tmp_path / "bare"
    bare.mkdir()
    for name in OWN_FILES[target]:
        (bare / name).write_bytes((folder / name).read_bytes().replace(b"ltcfit-manifest", b"ltcfit manifest"))
    assert_same_numbers(numbers(ltcfit, tmp_path / "a", bare), numbers(ltcfit, tmp_path / "b", folder))


def test_a_target_says_where_its_files_go(ltcfit, tmp_path):
    assert "setAreaLightLuts" in ltcfit("fit", "--target", "playcanvas", "-o", tmp_path).stdout


def source_array(path, name):
    text = re.sub(r"//.*", "", path.read_text())
    body = re.search(name + r"[^=:;]*[=:][^\[{]*(?:\[64 \* 64 \* 4\]\s*)?[\[{](.*?)(\];|\};|\],|\]\n)", text, re.S)
    return np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", body[1]), float).reshape(64, 64, -1)


def engine_matrices(target, folder):
    """The texels that the engine's shader filters, its view coordinate, and how it makes W of a filtered texel."""
    def root(mu):
        return np.sqrt(1 - mu)

    def layout_a(x, y, z, w):
        return [[x, 0, z], [0, 1, 0], [y, 0, w]]

    file = folder / OWN_FILES[target][0]
    if target == "godot":
        texels = np.dstack([read_dds(file)[0], read_dds(folder / "ltc_lut2.dds")[0][..., :1]])
        return (texels, lambda mu: (1 - 0.09968 * mu) * root(mu),
                lambda x, y, z, w, e: np.linalg.inv([[x, 0, w], [0, z, 0], [y, 0, e]]))
    if target in ("o3de", "paper2016"):
        return (read_dds(file)[0], lambda mu: np.arccos(mu) / (np.pi / 2),
                lambda x, y, z, w: [[1, 0, w], [0, z, 0], [y, 0, x]])
    if target == "unity-hdrp":
        halves = source_array(file, "s_LtcMatrixData_BRDF_GGX").astype("<u2").view("<f2")
        return halves.astype(float), root, lambda x, y, z, w: [[x, 0, w], [0, z, 0], [y, 0, 1]]
    if target.startswith("unity"):
        rows = re.findall(r"^ +\{ (.*) \},$", file.read_text(), re.M)
        entries = np.array([row.split(",") for row in rows], float).reshape(64, 64, 9)
        assert (entries[..., 1::2] == 0).all() and (entries[..., 8] == 1).all()
        view = root if target == "unity-hdrp14" else lambda mu: np.arccos(mu) / (np.pi / 2)
        return entries[..., 0:8:2], view, lambda x, y, z, w: [[x, 0, w], [0, z, 0], [y, 0, 1]]
    if target == "babylon":
        return np.fromfile(file, "<f2").reshape(64, 64, 8)[..., :4].astype(float), root, layout_a
    if file.suffix == ".dds":
        return read_dds(file)[0], root, layout_a
    name = {"blender": "ltc_mat_ggx", "unreal": "LTC_Mat", "learnopengl": "LTC1", "reference-webgl": "g_ltc_1"}
    return source_array(file, name.get(target, "LTC_MAT_1")), root, layout_a


def bilinear(texels, u, v):
    (i, s), (j, t) = (divmod(c * (n - 1), 1) for c, n in ((u, texels.shape[1]), (v, texels.shape[0])))
    block = texels[int(j):int(j) + 2, int(i):int(i) + 2]
    return np.einsum("j,i,jic", [1 - t, t], [1 - s, s], block)


@pytest.mark.parametrize("target", sorted(OWN_FILES.keys() - {"bevy"}))
def test_the_engines_own_formula_gives_the_reference_lobe(ltcfit, peers, tmp_path, target):
    ltcfit("convert", peers / "reference", "--target", target, "-o", tmp_path)
    texels, view, unpack = engine_matrices(target, tmp_path)
    w = np.array(unpack(*bilinear(texels, 0.5, view(0.5))))
    assert w / w[1, 1] == pytest.approx(np.array([[0.367, 0, 0.536], [0, 1, 0], [-0.199, 0, 0.193]]), abs=0.003)


def test_the_references_floats_convert_to_halves(ltcfit, peers, tmp_path):
    """Its mirrors at the horizon have whole rows under the least half."""
    ltcfit("convert", peers / "reference" / "ltc.js", "--target", "threejs", "-o", tmp_path)


def test_headers_and_sizes_are_the_engines(fitted):
    for target, name, shape, header, size in [
            ("ogre", "ltc_2.dds", (64, 64, 4), 128, 2), ("godot", "ltc_lut2.dds", (64, 64, 4), 148, 4),
            ("o3de", "ltc_amp_lutrg32f.dds", (32, 32, 2), 148, 4), ("paper2016", "ltc_amp.dds", (64, 64, 2), 148, 4)]:
        path = fitted("--target", target) / name
        texels, length = read_dds(path)
        assert (texels.shape, length, path.stat().st_size) == (shape, header, header + texels.size * size)
    assert source_array(fitted("--target", "paper2016") / "ltc_tables.js", "g_ltc_mag").shape == (64, 64, 1)
    luts = json.loads((fitted("--target", "playcanvas") / "area-light-luts.json").read_text())
    assert len(luts["LTC_MAT_1"]) == len(luts["LTC_MAT_2"]) == 64 * 64 * 4


def test_bevys_file_has_the_header_of_the_one_it_ships(fitted, peers):
    ours, theirs = (path / "ltc.ktx2" for path in (fitted("--target", "bevy"), peers / "bevy"))
    assert ours.read_bytes()[:48] == theirs.read_bytes()[:48]


@pytest.mark.parametrize("target", ["blender", "unreal", "learnopengl"])
def test_engine_headers_compile(fitted, target):
    source = f'#include "{fitted("--target", target) / OWN_FILES[target][0]}"\n'
    subprocess.run(["c++", "-xc++", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-"], input=source, text=True,
                   check=True)


@pytest.mark.slow
def test_unity_gets_a_file_for_each_brdf(ltcfit, tmp_path):
    names = {"ggx": "GGX", "disney-diffuse": "Disney", "charlie": "Charlie", "cook-torrance": "CookTorrance",
             "ward": "Ward", "oren-nayar": "OrenNayar"}
    folder = tmp_path / "unity"
    ltcfit("fit", "--target", "unity-hdrp", "--brdf", ",".join(names), "-o", folder)
    for name in names.values():
        halves = source_array(folder / f"LtcData.BRDF_{name}.cs", f"s_LtcMatrixData_BRDF_{name}").astype("<u2")
        assert np.isfinite(halves.view("<f2")).all()
    ward = numbers(ltcfit, tmp_path / "a", folder, "--brdf", "ward")
    assert_same_numbers(numbers(ltcfit, tmp_path / "b", folder / "LtcData.BRDF_Ward.cs", "--brdf", "ward"), ward)
    (folder / "ltc.json").unlink()
    assert_same_numbers(numbers(ltcfit, tmp_path / "c", folder / "LtcData.BRDF_Ward.cs"), ward)
    (folder / "LtcData.BRDF_Hair.cs").write_text((folder / "LtcData.BRDF_Ward.cs").read_text().replace("Ward", "Hair"))
    assert "BRDF_Hair is for no BRDF" in ltcfit("convert", folder, "-o", tmp_path / "d").stderr


def test_no_tilt_cancels_the_unit_entry(ltcfit, fitted, tmp_path):
    """With a the lobe's axis, the last row of an upright W is a / |a|^2."""
    ltcfit("convert", fitted(), "--unit", "zz", "--encoding", "float", "-o", tmp_path)
    x, y, _, w = read_dds(tmp_path / "ltc_1.dds")[0].transpose(2, 0, 1)
    axis = np.array([-w, x]) / (x - y * w)
    assert (axis[1] / (axis ** 2).sum(0)).max() <= 2.1


@pytest.mark.parametrize("target, name, field", [
    ("unity-hdrp14", "LtcData.BRDF_Disney.cs", "internal static double[,] s_LtcMatrixData_BRDF_Disney ="),
    ("unity-hdrp11", "LtcData.DisneyDiffuse.cs", "public static double[,] s_LtcDisneyDiffuseMatrixData =")])
@pytest.mark.slow
def test_older_unity_gets_doubles_that_read_back(ltcfit, tmp_path, target, name, field):
    folder = tmp_path / "unity"
    ltcfit("fit", "--target", target, "--brdf", "ggx,disney-diffuse", "-o", folder)
    text = (folder / name).read_text()
    assert field in text
    expected = ltcfit.metrics(folder, "--brdf", "disney-diffuse", *QUICK)["lobe"]
    (tmp_path / name).write_text(re.sub("//.*", "", text))
    for words in ([], ["--from", target]):
        assert ltcfit.metrics(tmp_path / name, *words, *QUICK)["lobe"] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("words, params", [
    (["godot"], {"visibility": "linear"}), (["godot", "--param", "visibility=karis"], {"visibility": "karis"}),
    (["bevy"], {"visibility": "correlated"}), (["unity-hdrp", "--brdf", "oren-nayar"], {"form": "classic"}),
    (["unity-hdrp14", "--brdf", "charlie"], {"visibility": "ashikhmin"})])
def test_a_target_fits_the_brdf_of_its_point_lights(fitted, words, params):
    assert json.loads((fitted("--target", *words) / "ltc.json").read_text())["brdfs"][0]["params"] == params


@pytest.mark.parametrize("target", ["ogre", "playcanvas"])
def test_an_engine_that_reads_at_alpha_takes_a_table_over_alpha(ltcfit, fitted, target):
    folder = fitted("--target", target, "--axes", "alpha,sqrt-one-minus-cos")
    assert json.loads((folder / "ltc.json").read_text())["target"] == target
    # Head on, a sharp GGX lobe has the width 2 alpha, and the engine reads at alpha.
    assert bilinear(engine_matrices(target, folder)[0], 0.1, 0)[3] == pytest.approx(0.2, rel=0.1)
    ltcfit("check", folder, *QUICK)


@pytest.mark.parametrize("target, brdf, reason", [
    *((target, "ggx-transmit", "transmits") for target in ("babylon", "godot", "blender", "reference-webgl")),
    ("bevy", "charlie", "sheen"), ("o3de", "oren-nayar", "diffuse")])
def test_a_specular_slot_takes_no_other_kind_of_brdf(ltcfit, tmp_path, target, brdf, reason):
    assert reason in ltcfit("fit", "--target", target, "--brdf", brdf, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_a_lobe_that_overflows_halves_keeps_its_direction(ltcfit, peers, tmp_path):
    done = ltcfit("convert", peers / "paper2016", "--unit", "zz", "--encoding", "half", "-o", tmp_path / "half")
    ltcfit("convert", peers / "paper2016", "--unit", "zz", "-o", tmp_path / "float")
    held, exact = (read_dds(tmp_path / name / "ltc_1.dds")[0] for name in ("half", "float"))
    over = (np.abs(exact) > 65504).any(axis=2)
    assert f"{over.sum()} texels overflow" in done.stdout and over.any() and np.isfinite(held).all()
    angles = [np.arctan2(texels[over, 0], texels[over, 3]) for texels in (held, exact)]
    assert angles[0] == pytest.approx(angles[1], abs=1e-3)


@pytest.mark.parametrize("words, reason", [
    (["--size", 32], "another size"), (["--lobes", 2], "two lobes"), (["--brdf", "ggx,ward"], "several BRDFs"),
    (["--encoding", "unorm8"], "another encoding"), (["--second", "rg"], "other channels"),
    (["--axes", "alpha,sqrt-one-minus-cos"], "other axes"), (["--brdf", "ggx-aniso"], "anisotropic")])
def test_what_an_engine_cannot_read_is_refused(ltcfit, tmp_path, words, reason):
    assert reason in ltcfit("fit", "--target", "babylon", *words, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_the_reference_scores_the_same_in_each_container(ltcfit, peers):
    expected = ltcfit.metrics(peers / "reference", *QUICK)
    for path in ["babylon", "bevy", "playcanvas", "reference/ltc.js", "reference/ltc.inc", "reference/ltc.mat"]:
        metrics = ltcfit.metrics(peers / path, *QUICK, "--horizon", "clip")
        for name in ("lobe", "light", "clipless", "leak", "albedo"):
            assert metrics[name] == pytest.approx(expected[name], rel=0.01), (path, name)


@pytest.mark.parametrize("path, target", [
    ("o3de", "o3de"), ("paper2016", "paper2016"), ("paper2016/ltc_tables.js", "paper2016"), ("babylon", "babylon")])
def test_a_peers_table_is_recognised_under_any_name(ltcfit, peers, tmp_path, path, target):
    files = [peers / path] if (peers / path).is_file() else [f for f in (peers / path).glob("*.*") if f.suffix in
                                                             (".dds", ".bin")]
    renamed = [shutil.copy(file, tmp_path / f"{index}{file.suffix}") for index, file in enumerate(sorted(files))]
    assert_same_numbers(numbers(ltcfit, tmp_path / "a", *renamed),
                        numbers(ltcfit, tmp_path / "b", *files, "--from", target))


@pytest.mark.parametrize("peer, target, names", [
    ("o3de", "o3de", OWN_FILES["o3de"]), ("paper2016", "paper2016", OWN_FILES["paper2016"][:2]),
    ("babylon", "babylon", OWN_FILES["babylon"])])
def test_a_peers_numbers_come_back_as_its_own_bytes(ltcfit, peers, tmp_path, peer, target, names):
    ltcfit("convert", peers / peer, "--format", "json", "-o", tmp_path / "between")
    ltcfit("convert", tmp_path / "between", "--target", target, "-o", tmp_path / "back")
    for name in names:
        kind, skip = {"dds": ("<f4", 148), "bin": ("<f2", 0)}[name[-3:]]
        ours, theirs = (np.fromfile(folder / name, kind, offset=skip) for folder in (tmp_path / "back", peers / peer))
        assert np.array_equal(ours, theirs)


@pytest.mark.slow
def test_the_published_four_axis_table_is_too_singular_to_convert(ltcfit, peers, tmp_path):
    done = ltcfit("convert", peers / "anisotropic", "-o", tmp_path, status=1)
    assert "Read as aniso2022" in done.stdout and "singular" in done.stderr and "48" in done.stderr


def test_the_published_four_axis_layout_is_written(fitted):
    m = np.load(fitted("--brdf", "ggx-aniso", "--target", "aniso2022", "--size", 4) / "alpha_lambda_theta_phi.npy")
    assert (m.shape, m.dtype) == ((4, 4, 4, 4, 3, 3), np.float32)
    # At alpha = 0, theta = 30 and phi = 60 degrees, M's last column is the mirror direction.
    axis = m[0, 3, 1, 2, :, 2]
    assert axis / np.linalg.norm(axis) == pytest.approx([-0.25, -0.433, 0.866], abs=0.01)
