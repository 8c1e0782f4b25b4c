"""`directions`, and --plugin with the values found for them."""
import re
import sys

import numpy as np
import pytest


@pytest.fixture(scope="module")
def folder(ltcfit, run, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("values")
    ltcfit("directions", "-o", folder / "directions.npy")
    run(sys.executable, root / "docs/examples/my_brdf.py", folder / "directions.npy", folder / "ggx.npy")
    return folder


def fit(ltcfit, folder, values, *words, status=0):
    np.save(folder / "mine.npy", values)
    return ltcfit("fit", "--plugin", folder / "mine.npy", "--size", 8, "-o", folder / "out", *words,
                  status=status).stderr


def test_directions_are_unit_vectors_above_the_surface(ltcfit, tmp_path):
    ltcfit("directions", "--size", "4x5x7x6", "-o", tmp_path / "d.npy")
    nodes = np.load(tmp_path / "d.npy")
    assert nodes.shape == (4, 5, 7, 6, 7)
    view, light = nodes[..., 1:4], nodes[..., 4:7]
    assert np.allclose(np.linalg.norm([view, light], axis=-1), 1, atol=1e-6) and np.all(nodes[..., [3, 6]] > 0)
    assert np.allclose(light[:, :, 3, 0], view[:, :, 3, 0] * [-1, 1, 1], atol=1e-5)
    assert nodes[[0, -1], 0, 0, 0, 0] == pytest.approx([0.03, 1])
    for words in (["--size", "8"], ["--size", "3x8x8x8"], ["--size", "99x99x99x99"], ["-o", "d.csv"]):
        ltcfit("directions", "-o", "d.npy", *words, status=2, cwd=tmp_path)


@pytest.mark.slow
def test_the_example_fits_as_well_as_the_built_in(ltcfit, fitted, folder):
    assert ltcfit("fit", "--plugin", folder / "ggx.npy", "-o", folder / "table").stderr == ""
    shaped_alike = fitted("--f0", 0.4)  # the default for a plug-in
    for shader in ("stock", "ltcfit"):
        own, built_in = (ltcfit.json("check", table, "--brdf", "ggx", "--shader", shader)
                         for table in (folder / "table", fitted()))
        for band, expected in zip(own["bands"][1:], built_in["bands"][1:]):
            assert band["metrics"]["light"] <= 1.1 * expected["metrics"]["light"]
    assert ltcfit.metrics(folder / "table", "--plugin", folder / "ggx.npy")["lobe"] == pytest.approx(
        ltcfit.metrics(shaped_alike)["lobe"], rel=0.05)


@pytest.mark.parametrize("store", [np.float32, np.asfortranarray, lambda values: values.astype(">f8")])
def test_lambert_has_its_closed_form_however_numpy_saves_it(ltcfit, folder, tmp_path, store):
    assert fit(ltcfit, tmp_path, store(np.load(folder / "directions.npy")[..., 6] * 0.5 / np.pi)) == ""
    found = ltcfit.json("shade", tmp_path / "out", "--plugin", tmp_path / "mine.npy", "--roughness", 0.37,
                        "--cos-theta", 0.61, "--disk", "0,0,1 1,0,0 0,-1,0")
    assert found["truth"] == pytest.approx(0.25, rel=0.002)


def test_a_lobe_that_is_too_sharp_is_placed(ltcfit, folder, tmp_path):
    """The directions crowd about the mirror direction, so they miss a narrow lobe about the view."""
    nodes = np.load(folder / "directions.npy").astype(float)
    alpha2, gap2 = nodes[..., 0] ** 4, np.sum((nodes[..., 1:4] - nodes[..., 4:7]) ** 2, -1)
    message = fit(ltcfit, tmp_path, alpha2 / np.pi / (alpha2 + gap2) ** 2 * nodes[..., 6], "--unchecked")
    least, most = map(float, re.search(r"too sharp.*roughness ([\d.]+) to ([\d.]+)", message).groups())
    assert least == 0.03 and 0.2 < most < 0.9 and message.count("\n") == 1


@pytest.mark.parametrize("value, word", [(np.nan, "NaN"), (-1e-3, "negative"), (np.inf, "infinite")])
def test_a_bad_value_is_placed(ltcfit, tmp_path, value, word):
    values = np.ones((4, 5, 6, 7))
    values[3, 0, 2, 5] = value
    assert f"[3, 0, 2, 5] is {word}, for roughness 1, view (" in fit(ltcfit, tmp_path, values, status=2)


@pytest.mark.parametrize("shape", [(840,), (4, 5, 6, 7, 7), (4, 5, 6, 1), ()])
def test_a_wrong_shape_is_named(ltcfit, tmp_path, shape):
    assert "first four axes" in fit(ltcfit, tmp_path, np.ones(shape), status=3)


def test_black_is_refused(ltcfit, tmp_path):
    assert "is 0 for every" in fit(ltcfit, tmp_path, np.zeros((4, 5, 6, 7)), status=2)


@pytest.mark.parametrize("spoil", [np.transpose, lambda values: values[:, :, :40], lambda values: values.swapaxes(0, 1),
                                   lambda values: values.reshape(24, 24, 24, 49),
                                   lambda values: values.ravel("F").reshape(values.shape)],
                         ids=["transposed", "cut", "exchanged", "reshaped", "column-major"])
def test_four_axes_in_another_order_are_refused(ltcfit, folder, tmp_path, spoil):
    assert "the order of the directions" in fit(ltcfit, tmp_path, spoil(np.load(folder / "ggx.npy")), status=2)


@pytest.mark.parametrize("alpha", [0.003, 0.01, 0.05])
def test_a_fixed_sharp_lobe_is_not_taken_for_another_order(ltcfit, folder, tmp_path, alpha):
    nodes = np.load(folder / "directions.npy").astype(float)
    half = nodes[..., 1:4] + nodes[..., 4:7]
    x, y, z = np.moveaxis(half / np.linalg.norm(half, axis=-1, keepdims=True), -1, 0)
    values = alpha ** 2 / np.pi / (x * x + y * y + (alpha * z) ** 2) ** 2 / (2 * (nodes[..., 3] + nodes[..., 6])) ** 2
    np.save(tmp_path / "sharp.npy", values * nodes[..., 6])
    assert "too sharp" in ltcfit("cases", "--plugin", tmp_path / "sharp.npy", "--count", 256, "-o",
                                 tmp_path / "cases.csv").stderr


def test_noise_is_not_taken_for_another_order(ltcfit, folder, tmp_path):
    values = np.load(folder / "ggx.npy")
    fit(ltcfit, tmp_path, values * np.random.default_rng(0).uniform(0.5, 1.5, values.shape))
    assert (tmp_path / "out/ltc.json").exists()


@pytest.mark.slow
def test_a_forgotten_cosine_gets_a_warning(ltcfit, folder, tmp_path):
    ggx, cosine = np.load(folder / "ggx.npy"), np.load(folder / "directions.npy")[..., 6]
    assert "cosine forgotten" in fit(ltcfit, tmp_path, ggx / cosine, "--unchecked")
    said = fit(ltcfit, tmp_path, np.full(cosine.shape, 1 / np.pi), "--unchecked")  # over 2 pi steradians
    assert float(re.search(r"reflects ([\d.]+) times", said)[1]) == pytest.approx(2, rel=0.02)
    assert fit(ltcfit, tmp_path, cosine / np.pi) == "" and fit(ltcfit, tmp_path, ggx) == ""
