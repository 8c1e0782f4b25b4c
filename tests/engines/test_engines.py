"""Real engines draw a rectangle light over a glossy floor, with our file as their only change."""
import json

import numpy as np
import pytest

FILES = {"threejs": "RectAreaLightTexturesLib.js", "babylon": "areaLightsLTC.bin", "playcanvas": "area-light-luts.json"}

# The floor is y = 0 and fills the picture. The light faces +z. Each colour has its own F0, which tests the Fresnel
# channel.
SCENE = {"width": 14, "height": 10, "eye": [0, 2, 3], "focus": [0, 0, 0.4], "fov": 34,
         "light": {"center": [0.4, 1.2, -3], "width": 2, "height": 1.5}, "f0": [1, 0.5, 0.04],
         "roughnesses": [0.25, 0.5, 0.75]}
# Rasterisers snap vertices to a fraction of a pixel, so the engines draw larger and every ZOOMth pixel is compared.
ZOOM = 15
UP = np.array([0.0, 1, 0])


def unit(vector):
    return vector / np.linalg.norm(vector)


def shading_points():
    """For each pixel, cos theta and the light's corners in the frame where the view is (sin theta, 0, cos theta)."""
    eye, light = np.array(SCENE["eye"], float), SCENE["light"]
    forward = unit(SCENE["focus"] - eye)
    right = unit(np.cross(forward, UP))
    above = np.cross(right, forward)
    pixel = 2 * np.tan(np.radians(SCENE["fov"] / 2)) / SCENE["height"]
    signs = np.array([[1, 1, 0], [-1, 1, 0], [-1, -1, 0], [1, -1, 0]])
    corners = light["center"] + signs * [light["width"] / 2, light["height"] / 2, 0]
    for row, column in np.ndindex(SCENE["height"], SCENE["width"]):
        x, y = column + 0.5 - SCENE["width"] / 2, SCENE["height"] / 2 - row - 0.5
        ray = unit(forward + pixel * (x * right + y * above))
        tangent = unit(-ray * [1, 0, 1])
        frame = np.array([tangent, np.cross(UP, tangent), UP])
        yield -ray[1], (corners - (eye - ray * eye[1] / ray[1])) @ frame.T


@pytest.fixture(scope="module")
def on_cpu(ltcfit, fitted):
    """Maps "ltc" and "truth" to pixels by roughness, row, column and colour. The engines share one table and one
    integrator: the ratio formula, with no clipping to the surface."""
    folder = fitted("--target", "babylon")
    results = [ltcfit.json("shade", folder, "--roughness", roughness, "--cos-theta", cosine, "--horizon", "ratio",
                           "--ignore-surface", "--polygon", " ".join(",".join(map(str, c)) for c in corners))
               for roughness in SCENE["roughnesses"] for cosine, corners in shading_points()]
    shape = (len(SCENE["roughnesses"]), SCENE["height"], SCENE["width"], 1)
    return {key: np.reshape([result[key] for result in results], shape) for key in results[0] if key != "lobes"}


def reflected(on_cpu, method, fresnel=True):
    f0 = np.array(SCENE["f0"])
    return f0 * on_cpu[method] + fresnel * (1 - f0) * on_cpu[method + "_fresnel"]


@pytest.fixture(scope="module")
def drawn(node, fitted):
    pictures = {}

    def draw(engine, stock=False):
        if (engine, stock) not in pictures:
            file = "stock" if stock else fitted("--target", engine) / FILES[engine]
            scene = {**SCENE, "width": SCENE["width"] * ZOOM, "height": SCENE["height"] * ZOOM}
            result = node("engines/run.js", engine, file, json.dumps(scene))
            assert result["errors"] == []
            assert all(address.startswith("/") for address in result["requests"])
            pictures[engine, stock] = np.array(result["images"], float)[:, ZOOM // 2::ZOOM, ZOOM // 2::ZOOM]
        return pictures[engine, stock]

    return draw


def relative_error(pixels, expected):
    """For each roughness."""
    return np.abs(pixels - expected).sum(axis=(1, 2, 3)) / expected.sum(axis=(1, 2, 3))


@pytest.mark.parametrize("engine", FILES)
def test_pixels_are_what_the_cpu_predicts(drawn, on_cpu, engine):
    # Babylon.js multiplies the Fresnel channel by one minus the light's colour, which here is white.
    expected = reflected(on_cpu, "ltc", fresnel=engine != "babylon")
    print(engine, "against the CPU:", relative_error(drawn(engine), expected))
    assert expected.max(axis=(1, 2, 3)).min() > 0.02
    assert (relative_error(drawn(engine), expected) < 0.003).all()
    assert (np.abs(drawn(engine) - expected) < 0.01 * expected.max(axis=(1, 2), keepdims=True)).all()


def test_threejs_is_closer_to_the_truth_than_with_its_stock_table(drawn, on_cpu):
    truth = reflected(on_cpu, "truth")
    ours, stock = relative_error(drawn("threejs"), truth), relative_error(drawn("threejs", stock=True), truth)
    print("against the truth: ours", ours, "stock", stock)
    assert (ours < stock).all()


def test_the_prediction_tells_our_table_from_the_stock_one(drawn, on_cpu):
    assert (relative_error(drawn("threejs", stock=True), reflected(on_cpu, "ltc")) > 0.01).all()


def test_the_stock_module_is_read(ltcfit, root):
    module = root / "tests/node/node_modules/three/examples/jsm/lights" / FILES["threejs"]
    assert "- 0." in module.read_text()
    metrics = ltcfit.metrics(module)
    assert metrics["lobe"] == pytest.approx(0.180, rel=0.05)
    assert metrics["light"] == pytest.approx(0.0347, rel=0.05)
