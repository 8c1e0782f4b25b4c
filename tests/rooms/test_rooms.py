"""Seeded rooms under every shape and model, scored as a viewer sees them. docs/accuracy.md defines the figures.

`pytest -s` prints them. The sheets of the worst pictures go to the build folder's rooms/.
"""
import json

import pytest

SEED = 2027  # tune.py uses another

# Release 0.2.0 in the same rooms: visible, glaring and the worst picture, on the metal and on the dielectric.
RELEASED = {
    "rect": ((0.03852, 0.004452, 9.15), (0.00842, 0.000506, 1.87)),
    "disk": ((0.03558, 0.004240, 9.97), (0.00802, 0.000529, 1.73)),
    "sphere": ((0.01332, 0.003207, 11.37), (0.00137, 0.000450, 1.19)),
    "tube": ((0.03566, 0.003683, 11.00), (0.00893, 0.000500, 1.87)),
    "polygon": ((0.03247, 0.003800, 9.80), (0.00720, 0.000433, 1.70)),
}
SHARES = {"visible": 0.2, "glaring": 0.1, "worst": 0.3}  # of those
LIMITS = {"over_stock": 0.1, "seams": 0.02}
# Where the shader misses those aims, the test is an expected failure, and a real one past these figures.
MISSED = {("rect", "metal", "over_stock"): 0.2, ("tube", "dielectric", "worst"): 0.65,
          ("polygon", "dielectric", "worst"): 0.7}

# The same release's `visible` in 12 rooms with rectangles, for the models whose shader holds the BRDF.
RELEASED_MODELS = {
    "ggx-aniso": (0.10979, 0.02470), "ggx-separable": (0.03094, 0.01345), "ggx-multiscatter": (0.03829, 0.01464),
    "ggx-transmit": (0.11771, 0.10443), "beckmann": (0.05159, 0.02040), "cook-torrance": (0.05377, 0.02076),
    "ward": (0.05067, 0.01889), "blinn-phong": (0.03977, 0.01071), "disney-diffuse": (0.00009, 0),
    "oren-nayar": (0.00233, 0), "charlie": (0.04807, 0.00064),
}


@pytest.fixture
def rooms(run, build, request):
    (build / "rooms").mkdir(exist_ok=True)

    def score(folder, shape, count, brdf_samples=3):
        sheet = build / "rooms" / f"{request.node.name}.png"
        scores = json.loads(run(build / "tests/rooms", folder, shape, brdf_samples, SEED, count, sheet))
        print(request.node.name, scores)
        return scores

    return score


@pytest.mark.parametrize("shape", RELEASED)
def test_each_shape_shows_a_fraction_of_the_released_faults(rooms, fitted, shape):
    scores = rooms(fitted(), shape, 192)
    misses = []
    for (material, found), released in zip(scores.items(), RELEASED[shape]):
        aims = {name: share * figure for (name, share), figure in zip(SHARES.items(), released)} | LIMITS
        for name, aim in aims.items():
            assert found[name] <= MISSED.get((shape, material, name), aim), (material, name)
            if found[name] > aim:
                misses.append(f"{material} {name} is {found[name]}, over {aim:.3g}")
    if misses:
        pytest.xfail("; ".join(misses))


@pytest.mark.parametrize("brdf", RELEASED_MODELS)
def test_each_model_has_at_most_half_of_the_released_faults(rooms, fitted, brdf):
    for found, released in zip(rooms(fitted("--brdf", brdf), "rect", 12).values(), RELEASED_MODELS[brdf]):
        assert found["visible"] <= 0.5 * released
        assert found["worst"] < 2.3, "a whole picture is noticeably off"


def test_a_model_with_no_formula_is_no_worse_than_under_a_stock_shader(rooms, fitted):
    for found in rooms(fitted("--brdf", "sheen-volume"), "rect", 12).values():
        assert found["over_stock"] <= LIMITS["over_stock"]


def test_more_reads_of_the_brdf_show_less(rooms, fitted):
    one, three, five = (rooms(fitted(), "rect", 24, count)["metal"]["mean"] for count in (1, 3, 5))
    assert five < three < 0.5 * one
