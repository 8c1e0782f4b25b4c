"""`ltcfit check` on tables that nothing describes, and on tables that are stored wrongly."""
import itertools
import json
import shutil
import subprocess

import numpy as np
import pytest

QUICK = ("--points", 64, "--samples", 256)
DDS_HEADER, DX10_HEADER = 128, 148


def resampled(texels, axis, coordinate_of):
    """Texel i takes the value at coordinate_of(i / (n - 1))."""
    size = texels.shape[axis]
    at = coordinate_of(np.linspace(0, 1, size)) * (size - 1)
    return np.apply_along_axis(lambda line: np.interp(at, np.arange(size), line), axis, texels)


def inverted(texels):
    x, y, z, w = np.moveaxis(texels[..., :4], -1, 0)
    inverse = np.stack([w, -y, -z, x], -1) / (x * w - y * z)[..., None]
    return np.concatenate([np.clip(inverse, -65504, 65504), texels[..., 4:]], -1)


# Each acts on [row, column, the channels of both files]. Two are applied in this order.
MISTAKES = {
    "alpha-for-roughness": lambda texels: resampled(texels, 1, np.sqrt),
    "wrong-view-axis": lambda texels: resampled(texels, 0, lambda t: np.sqrt(1 - np.cos(t * np.pi / 2))),
    "m-for-w": inverted,
    "transposed": lambda texels: texels[..., [0, 2, 1, 3, 4, 5, 6, 7]],
    "swapped-axes": lambda texels: texels.swapaxes(0, 1),
    "flipped-rows": lambda texels: texels[::-1],
    "flipped-columns": lambda texels: texels[:, ::-1],
}


def rewritten(source, folder, changes, files=(1, 2)):
    """Writes a square table's DDS files with changes made to those of these numbers."""
    old = [(source / f"ltc_{n}.dds").read_bytes() for n in (1, 2)]
    texels = np.concatenate([np.frombuffer(data, "<f2", offset=DDS_HEADER).reshape(-1, 4) for data in old], -1)
    side = round(len(texels) ** 0.5)
    texels = texels.astype(float).reshape(side, side, 8)
    for change in changes:
        texels = change(texels)
    for n, data in enumerate(old):
        new = data[:DDS_HEADER] + texels[..., 4 * n:4 * n + 4].astype("<f2").tobytes()
        (folder / f"ltc_{n + 1}.dds").write_bytes(new if n + 1 in files else data)
    return folder / "ltc_1.dds", folder / "ltc_2.dds"


def without_manifest(source, folder):
    shutil.copytree(source, folder / "bare", ignore=shutil.ignore_patterns("ltc.json"))
    return folder / "bare"


@pytest.mark.parametrize("names", [*itertools.combinations(MISTAKES, 1), *itertools.combinations(MISTAKES, 2)],
                         ids="+".join)
@pytest.mark.slow
def test_one_or_two_mistakes_are_named(ltcfit, fitted, tmp_path, names):
    files = rewritten(fitted(), tmp_path, [MISTAKES[name] for name in names])
    for words in (), ("--from", "reference"):
        result = ltcfit.json("check", *files, *QUICK, *words, status=1)
        assert sorted(result["mistakes"]) == sorted(names)
        assert result["table"]["layout"] == "reference" and result["brdf"]["name"] == "ggx"


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_in_the_matrix_file_alone_is_named(ltcfit, peers, tmp_path, name):
    files = rewritten(peers / "reference", tmp_path, [MISTAKES[name]], files=[1])
    assert ltcfit.json("check", *files, *QUICK, status=1)["mistakes"] == [name]


@pytest.mark.parametrize("name", sorted(MISTAKES.keys() - {"m-for-w", "transposed", "wrong-view-axis"}))
def test_a_mistake_in_the_second_file_alone_is_named(ltcfit, fitted, tmp_path, name):
    result = ltcfit.json("check", *rewritten(fitted(), tmp_path, [MISTAKES[name]], files=[2]), *QUICK, status=1)
    assert result["mistakes"] == [name] and "in the magnitudes" in result["failures"][0]


@pytest.mark.parametrize("name, change", [
    ("transposed", lambda m: m.swapaxes(-1, -2)), ("m-for-w", np.linalg.pinv),
    ("swapped-axes", lambda m: m.swapaxes(2, 3)), ("flipped-rows", lambda m: m[:, :, ::-1])])
@pytest.mark.slow
def test_a_mistake_in_a_four_axis_table_is_named(ltcfit, peers, tmp_path, name, change):
    matrices = np.load(peers / "anisotropic" / "alpha_lambda_theta_phi.npy")
    np.save(tmp_path / "table.npy", np.ascontiguousarray(change(matrices)))
    assert ltcfit.json("check", tmp_path / "table.npy", *QUICK, status=1)["mistakes"] == [name]


def test_a_transposed_matrix_is_named_in_our_own_four_axis_layout(ltcfit, fitted, tmp_path):
    files = [(fitted("--brdf", "ggx-aniso", "--size", 6) / f"ltc_{n}.dds").read_bytes() for n in (1, 2, 3)]
    rows = np.stack([np.frombuffer(data[-8 * 6 ** 4:], "<f2").reshape(-1, 4) for data in files], 1)
    rows[..., :3] = rows[..., :3].swapaxes(1, 2).copy()
    for n, data in enumerate(files):
        (tmp_path / f"ltc_{n + 1}.dds").write_bytes(data[:-8 * 6 ** 4] + rows[:, n].tobytes())
    assert ltcfit.json("check", tmp_path, *QUICK, status=1)["mistakes"] == ["transposed"]


@pytest.mark.parametrize("target, names", [("paper2016", ["ltc_mat.dds", "ltc_amp.dds"]),
                                           ("godot", ["ltc_lut1.dds", "ltc_lut2.dds"])])
def test_layout_and_mistake_are_found_together(ltcfit, fitted, tmp_path, target, names):
    for index, name in enumerate(names):
        data = (fitted("--target", target) / name).read_bytes()
        texels = np.frombuffer(data, "<f4", offset=DX10_HEADER).reshape(64, 64, -1)
        (tmp_path / f"ltc_{index + 1}.dds").write_bytes(data[:DX10_HEADER] + texels[::-1].tobytes())
    result = ltcfit.json("check", tmp_path / "ltc_1.dds", tmp_path / "ltc_2.dds", *QUICK, status=1)
    assert (result["table"]["layout"], result["mistakes"]) == (target, ["flipped-rows"])


def test_the_text_names_what_the_view_axis_holds(ltcfit, fitted, tmp_path):
    files = rewritten(fitted(), tmp_path, [lambda texels: resampled(texels, 0, lambda t: np.sqrt(1 - t))])
    text = ltcfit("check", *files, *QUICK, status=1).stdout
    assert "FAIL: the wrong view axis: the texels are evenly spaced in cos-theta" in text


def test_numbers_that_no_reading_explains_fail(ltcfit, fitted, tmp_path):
    files = rewritten(fitted(), tmp_path, [lambda texels: np.broadcast_to([1, 0, 0, 0.01, 1, 0, 0, 0], texels.shape)])
    result = ltcfit.json("check", *files, *QUICK, status=1)
    assert result["mistakes"] == [] and "do not resemble" in result["failures"][-1]


@pytest.mark.parametrize("channels, reason", [
    (lambda texels: texels[..., [5, 4, 6, 7]], "magnitudes are off"),
    (lambda texels: texels[..., [4, 4, 6, 7]], "Fresnel terms are off"),
    (lambda texels: np.dstack([texels[..., 4:7], texels[..., 7].T]), "sphere channel is off"),
    (lambda texels: texels[..., 4:] - np.pad([[[2]]], [(20, 43), (30, 33), (0, 3)]), "negative magnitude: 1")])
def test_a_wrong_channel_beside_the_matrix_fails(ltcfit, fitted, tmp_path, channels, reason):
    files = rewritten(fitted(), tmp_path, [lambda texels: np.dstack([texels[..., :4], channels(texels)])])
    result = ltcfit.json("check", *files, "--from", "ogre", *QUICK, status=1)
    assert reason in result["failures"][0] and result["verdict"]["grade"] == "broken"


@pytest.mark.slow
def test_an_engines_names_settle_a_close_call(ltcfit, fitted, tmp_path):
    """A nearly Lambertian table looks alike in every layout."""
    folder = fitted("--target", "unity-hdrp", "--brdf", "oren-nayar", "--objective", "paper")
    lines = (folder / "LtcData.BRDF_OrenNayar.cs").read_text().splitlines()
    (tmp_path / "stock.cs").write_text("\n".join(line for line in lines if not line.startswith("//")))
    table = ltcfit.json("check", tmp_path / "stock.cs", *QUICK)["table"]
    assert table["detected"] and table["layout"] == "unity-hdrp"


@pytest.mark.parametrize("size", [2, 3, 4, 5, 8, "2x16", "16x2", "64x3", "3x64"])
@pytest.mark.parametrize("brdf", ["ggx", "beckmann", "charlie", "oren-nayar"])
def test_small_tables_and_poor_fits_raise_no_alarm(ltcfit, fitted, tmp_path, brdf, size):
    bare = without_manifest(fitted("--brdf", brdf, "--size", size, "--unchecked"), tmp_path)
    words = [ltcfit.path, "check", bare, "--from", "reference", "--brdf", brdf, "--json", *map(str, QUICK)]
    assert json.loads(subprocess.run(words, capture_output=True).stdout)["mistakes"] == []


@pytest.mark.slow
def test_every_target_is_recognised_without_its_manifest(ltcfit, fitted, tmp_path):
    for target in [line.split()[0] for line in ltcfit("list", "targets").stdout.splitlines()]:
        brdf = ("--brdf", "ggx-aniso") if "aniso" in target else ("--brdf", "charlie") if "fuzz" in target else ()
        folder = fitted("--target", target, *brdf)
        found = ltcfit.json("check", without_manifest(folder, tmp_path / target), *QUICK)
        described = ltcfit.json("check", folder, *QUICK)
        assert found["table"]["axes"] == described["table"]["axes"], target
        assert found["metrics"]["lobe"] == pytest.approx(described["metrics"]["lobe"], rel=0.02), target


@pytest.mark.parametrize("brdf", ["beckmann", "charlie", "ggx-transmit", "ggx-multiscatter"])
def test_another_built_in_brdf_is_recognised(ltcfit, fitted, tmp_path, brdf):
    files = rewritten(fitted("--brdf", brdf, "--size", 16), tmp_path, [])
    assert ltcfit.json("check", *files, *QUICK)["brdf"]["name"] == brdf


@pytest.mark.parametrize("paths, view_axis", [
    ("reference/ltc_1.dds reference/ltc_2.dds", "sqrt-one-minus-cos"), ("reference/ltc.js", "sqrt-one-minus-cos"),
    ("reference/ltc.inc", "sqrt-one-minus-cos"), ("reference/ltc.mat", "sqrt-one-minus-cos"),
    ("babylon", "sqrt-one-minus-cos"), ("bevy", "sqrt-one-minus-cos"), ("playcanvas", "sqrt-one-minus-cos"),
    ("paper2016/ltc_mat.dds paper2016/ltc_amp.dds", "theta"), ("paper2016/ltc_tables.js", "theta"), ("o3de", "theta")])
def test_other_projects_tables_are_recognised(ltcfit, peers, paths, view_axis):
    result = ltcfit.json("check", *(peers / path for path in paths.split()), *QUICK)
    assert result["table"]["detected"] and result["table"]["axes"][1]["kind"] == view_axis
    assert result["brdf"]["name"] == "ggx" and result["metrics"]["lobe"] < 0.3
