"""The default table under our shader, scored on whole pictures. `pytest -s` prints the errors."""
import re

import numpy as np
import pytest

pytestmark = pytest.mark.slow

SCENES = ("grazing", "sphere", "strip", "sky")
ROUGHNESSES = (0.15, 0.3, 0.5, 0.8)
MATERIALS = {"metal": 1, "dielectric": 0.04}

# The table of selfshadow/ltc_code @31e5e96 under its own, clipped shader, as [scene][roughness].
REFERENCE = {
    "metal": np.array([[0.0347, 0.1270, 0.2522, 0.1774], [0.0119, 0.0729, 0.1915, 0.1057],
                       [0.0181, 0.0576, 0.0814, 0.0915], [0.0037, 0.0196, 0.0262, 0.0279]]),
    "dielectric": np.array([[0.0331, 0.1754, 0.3854, 0.5997], [0.0261, 0.0957, 0.2351, 0.3091],
                            [0.0568, 0.1440, 0.2169, 0.2520], [0.0080, 0.0524, 0.0953, 0.0931]])}


def errors_of(ltcfit, picture, *words):
    """The sum of |result - truth| over the sum of truth, as [material][scene][roughness]."""
    def error(f0, scene, roughness):
        said = ltcfit("render", *words, "--scene", scene, "--roughness", roughness, "--f0", f0,
                      "--size", "204x128", "--samples", 2048, "-o", picture).stdout
        return float(re.search(r"by ([\d.]+)%", said)[1]) / 100

    return {material: np.array([[error(f0, scene, roughness) for roughness in ROUGHNESSES] for scene in SCENES])
            for material, f0 in MATERIALS.items()}


@pytest.fixture(scope="module")
def ours(ltcfit, fitted, tmp_path_factory):
    errors = errors_of(ltcfit, tmp_path_factory.mktemp("picture") / "a.png", fitted(), "--shader", "ltcfit")
    for material, theirs in REFERENCE.items():
        mean = errors[material].mean()
        print(f"\n{material}, ours / the reference's: {mean:.4f} / {theirs.mean():.4f} = {mean / theirs.mean():.3f}")
        print(f"{'roughness':10}" + "".join(f"{roughness:>18}" for roughness in ROUGHNESSES))
        for scene, *rows in zip(SCENES, errors[material], theirs):
            print(f"{scene:10}" + "".join(f"   {a:.4f} / {b:.4f}" for a, b in zip(*rows)))
    return errors


@pytest.mark.parametrize("material, most", [("metal", 0.4), ("dielectric", 0.2)])
def test_the_mean_is_a_fraction_of_the_references(ours, material, most):
    assert ours[material].mean() <= most * REFERENCE[material].mean()


@pytest.mark.parametrize("material", REFERENCE)
def test_no_picture_is_clearly_worse_than_the_references(ours, material):
    assert (ours[material] <= REFERENCE[material] + 0.01).all()


def test_the_references_errors_are_as_recorded(ltcfit, peers, tmp_path):
    theirs = errors_of(ltcfit, tmp_path / "a.png", peers / "reference", "--from", "reference", "--shader", "stock")
    for material, recorded in REFERENCE.items():
        assert theirs[material] == pytest.approx(recorded, abs=0.001)
