"""Real engines draw a rectangle light over a floor with our table as their only change, and the command predicts it."""
import numpy as np
import pytest
import truth
from browser import draw
from scenes import SCENES, Light, Scene, floor, unit
from truth import error

SCENE = Scene(floor, (0, 2, 3), (0, 0, 0.4), 34, Light((0.4, 1.2, -3), (1, 0, 0), (0, 0.75, 0)), 7, 5)
F0 = np.array([1, 0.5, 0.04])  # each colour has its own, which tests the Fresnel channel
METALS = [{"color": F0.tolist(), "metalness": 1, "roughness": roughness} for roughness in (0.25, 0.5, 0.75)]
SHOTS = [(SCENE, METALS)]


def shading_points():
    """For each pixel, cos theta and the light's corners in the frame where the view is (sin theta, 0, cos theta)."""
    seen, light = SCENE.seen(), SCENE.light
    corners = light.center + np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) @ [light.u, light.v]
    for point, normal, view in zip(seen["points"], seen["normals"], seen["views"]):
        across = unit(np.cross(normal, view))
        yield view @ normal, (corners - point) @ np.array([np.cross(across, normal), across, normal]).T


@pytest.fixture(scope="module")
def on_cpu(ltcfit, fitted):
    """RGB by material and pixel, from `shade`: "ltc" under the engines' shader, or "truth"."""
    results = [[ltcfit.json("shade", fitted("--target", "babylon"), "--roughness", metal["roughness"], "--cos-theta",
                            cosine, "--polygon", " ".join(",".join(map(str, corner)) for corner in corners))
                for cosine, corners in shading_points()] for metal in METALS]
    return lambda method, fresnel=True: np.array(
        [[F0 * pixel[method] + fresnel * (1 - F0) * pixel[method + "_fresnel"] for pixel in row] for row in results])


@pytest.mark.parametrize("engine", ["threejs", "babylon", "playcanvas"])
def test_pixels_are_what_the_cpu_predicts(fitted, on_cpu, engine):
    # Babylon.js multiplies the Fresnel channel by one minus the light's colour, which here is white.
    pictures = draw(engine, SHOTS, table=fitted("--target", engine))
    for pixels, expected in zip(pictures, on_cpu("ltc", engine != "babylon"), strict=True):
        assert expected.max() > 0.02
        assert error(pixels, expected) < 0.003
        assert (np.abs(pixels - expected) < 0.01 * expected.max(axis=0)).all()


def test_the_prediction_tells_our_table_from_the_stock_one(on_cpu):
    assert all(error(*pair) > 0.01 for pair in zip(draw("threejs", SHOTS), on_cpu("ltc"), strict=True))


def test_the_ground_truth_of_these_tests_is_the_commands(on_cpu):
    assert (truth.errors(on_cpu("truth"), truth.plain, SHOTS) < 0.003).all()


def test_the_bare_table_is_no_worse_than_the_stock_one_on_either_material(fitted):
    materials = [{"color": [metalness] * 3, "metalness": metalness, "roughness": roughness}
                 for metalness in (1, 0) for roughness in (0.15, 0.3, 0.5, 0.8)]
    shots = [(scene, materials) for scene in SCENES.values()]
    stock, ours = (truth.errors(draw("threejs", shots, table=table), truth.plain, shots).reshape(len(shots), 2, -1)
                   for table in (None, fitted("--target", "threejs")))
    print("metal and dielectric: stock", stock.mean((0, 2)), "ours", ours.mean((0, 2)), "worst", (ours - stock).max())
    assert (ours.mean((0, 2)) < stock.mean((0, 2))).all()


def test_the_stock_module_is_read(ltcfit, root):
    module = root / "tests/node/node_modules/three/examples/jsm/lights/RectAreaLightTexturesLib.js"
    assert "- 0." in module.read_text()
    metrics = ltcfit.metrics(module, "--horizon", "clip")
    assert metrics["lobe"] == pytest.approx(0.180, rel=0.05)
    assert metrics["light"] == pytest.approx(0.0347, rel=0.05)
