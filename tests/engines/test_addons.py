"""The add-ons in the stock npm packages, in headless Chromium. `pytest-3 -s` prints the manual's figures."""
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import truth
from browser import draw
from scenes import ORIGIN, SCENES, Light, facing, material, unit
from truth import error, errors

GOLD, BLACK, RUST = (1, 0.78, 0.34), (0, 0, 0), (0.6, 0.2, 0.1)
KINDS = {"metal": (GOLD, 1), "dielectric": (BLACK, 0), "mixed": (RUST, 0.5)}
ROUGHNESSES = 0.15, 0.3, 0.5, 0.8
PLAIN = [material(*kind, roughness) for kind in KINDS.values() for roughness in ROUGHNESSES]
SHOTS = [(scene, PLAIN) for scene in SCENES.values()]
FLOOR, SPHERE = SCENES["floor, grazing"], SCENES["sphere, softbox"]
# The materials that each engine's stock area lights aim for, and that the add-on's do. Stock three.js is not blamed
# for leaving out multiple scattering, and stock PlayCanvas gets the gloss at which its lobe has the same width.
MODELS = {"threejs": (truth.plain, truth.threejs), "babylon": (truth.babylon, truth.babylon),
          "playcanvas": (truth.playcanvas, truth.playcanvas)}
THREEJS = [("threejs", {}), ("threejs_nodes", {"webgpu": True}), ("threejs_nodes", {})]
PLAYCANVAS = [("playcanvas", {"webgpu": webgpu, "clustered": clustered})
              for webgpu in (False, True) for clustered in (True, False)]
BABYLON = [("babylon", {}), ("babylon", {"webgpu": True})]


def each(ways):
    return pytest.mark.parametrize("driver, job", ways, ids=str)


@pytest.fixture(scope="module")
def ours():
    return cache(lambda engine: draw(engine, SHOTS, addon=True))


@pytest.mark.parametrize("engine", MODELS)
def test_a_third_of_the_stock_error_and_no_scene_is_worse(ours, engine):
    stock, added = (errors(pictures, model, SHOTS).reshape(len(SCENES), len(KINDS), -1)
                    for pictures, model in zip((draw(engine, SHOTS), ours(engine)), MODELS[engine]))
    print(engine, list(KINDS), "stock", stock.mean((0, 2)).round(3), "ours", added.mean((0, 2)).round(3))
    assert (added.mean((0, 2)) <= 0.35 * stock.mean((0, 2))).all()
    assert (added < stock).all()


@each(THREEJS[1:] + BABYLON[1:] + PLAYCANVAS[1:])
def test_every_backend_draws_the_same(ours, driver, job):
    pictures = draw(driver, SHOTS[-2:], addon=True, **job)
    assert np.max([error(*pair) for pair in zip(pictures, ours(driver.split("_")[0])[-2 * len(PLAIN):])]) < 0.005


@each(THREEJS[:2] + BABYLON + PLAYCANVAS[:2])
def test_lights_add_up(driver, job):
    """A pixel's lights share one loop, and the surfaces that were made before it."""
    coated = material(RUST, 0.5, 0.5, clearcoat=1, clearcoatRoughness=0.2)
    materials = [{**coated, "kind": "openpbr"} if driver == "babylon" else coated]
    rim = SCENES["sphere, rim"]
    scenes = SPHERE, rim, replace(SPHERE, more_lights=(rim.light,))
    first, second, both = draw(driver, [(scene, materials) for scene in scenes], addon=True, **job)
    assert second.sum() > 0.1 * first.sum() and error(both, first + second) < 1e-4


VELVET = material(BLACK, 0, 1, specularIntensity=0, sheen=1, sheenColor=(0.9, 0.3, 0.4), sheenRoughness=0.4)
LAYERED = {
    "rough metal": material(GOLD, 1, 0.8),
    "clearcoat": material(RUST, 0, 0.6, clearcoat=1, clearcoatRoughness=0.2),
    "velvet": {**VELVET, "color": (0.2, 0.02, 0.05), "specularIntensity": 1},
    "brushed metal": material(GOLD, 1, 0.3, anisotropy=0.8),
    "thin film": material(GOLD, 1, 0.4, iridescence=1),
    "rough diffuse": material(RUST, 0, 0.5, diffuseRoughness=1),
}


@each(THREEJS[:2])
def test_a_small_light_is_the_engines_point_light(driver, job):
    """The point light has the rectangle's intensity along its normal, so each pixel is scaled by the light's cosine."""
    half, materials = 0.01, list(LAYERED.values())
    lights = [replace(scene, light=facing(scene.light.center, ORIGIN, half, half, intensity=1 / (2 * half) ** 2))
              for scene in SCENES.values()]
    points = [scene.under(shape="point", intensity=1) for scene in lights]
    pictures = draw(driver, [(scene, materials) for scene in lights + points], addon=True, **job)
    cosines = [unit(scene.seen()["points"] - scene.light.center) @ unit(np.cross(scene.light.u, scene.light.v))
               for scene in lights for _ in materials]
    found = np.reshape([error(area, point * np.maximum(cosine, 0)[:, None]) for area, point, cosine
                        in zip(pictures, pictures[len(cosines):], cosines)], (len(lights), -1))
    print(driver, job, dict(zip(LAYERED, found.max(0).round(4))))
    assert (found < 0.03).all()


@each(PLAYCANVAS[1:3])
def test_playcanvas_disks_spheres_and_clear_coat(driver, job):
    coated = material(BLACK, 0, 0.5, clearcoat=1, clearcoatRoughness=0.25)
    lamp = SCENES["floor, panel"]
    globe = replace(lamp, light=Light((0, 2, -2), (0.6, 0, 0), (0, 0.6, 0), "sphere"))
    shots = [(FLOOR, [coated]), (lamp.under(shape="disk"), [material(RUST, 0.5, 0.4), coated]),
             (globe, [material(GOLD, 1, 0.4), coated])]
    assert (errors(draw(driver, shots, addon=True, **job), truth.playcanvas, shots) < [0.04, *[0.01] * 4]).all()


def test_the_oldest_playcanvas(ours):
    pictures = draw("playcanvas", SHOTS[:1], addon=True, version="playcanvas-oldest")
    assert np.max([error(*pair) for pair in zip(pictures, ours("playcanvas"))]) < 0.005


def test_playcanvas_can_keep_its_stock_roughness(ours):
    pictures = draw("playcanvas", SHOTS[:1], addon=True, options={"stockRoughness": True})
    assert np.max([error(*pair) for pair in zip(pictures, ours("playcanvas"))]) < 0.001


@each(BABYLON)
def test_babylon_light_colours_pictures_and_other_materials(driver, job):
    mixed, metal, orange = material(RUST, 0.5, 0.4), material(GOLD, 1, 0.2), (255, 102, 51, 255)
    corner = SPHERE.under(picture=orange + (0, 0, 255, 255) * 3)
    shots = [(SPHERE, [mixed]), (SPHERE.under(color=(2, 0.8, 0.4)), [mixed]),
             (SPHERE.under(picture=orange * 4), [mixed]), (corner, [metal, material(RUST, 0, 1)]),
             (SPHERE, [{**metal, "kind": "openpbr"}, {**mixed, "kind": "standard"}])]
    stock, (white, coloured, pictured, *rest) = (draw(driver, shots, addon=addon, **job) for addon in (False, True))
    assert error(coloured, white * (2, 0.8, 0.4)) < 1e-4
    assert error(pictured, white * (1, 0.4, 0.2)) < 1e-4
    # The picture's corner stays where it was, and the other materials change by about the stock error.
    changes = np.array([error(added[:, 0], before[:, 0]) for added, before in zip(rest, stock[3:], strict=True)])
    print(job, changes)
    assert ((0.002 < changes) & (changes < 0.15)).all()


def test_babylon_on_webgl_1_keeps_its_own_shader():
    shots = [(SPHERE, [material(GOLD, 1, 0.4)])]
    assert 0.03 < errors(draw("babylon", shots, addon=True, webgl1=True), truth.babylon, shots)[0] < 0.15


def test_brushed_metal_is_finite_where_the_light_sets():
    scene = replace(SPHERE, width=150, height=150)
    assert (draw("threejs", [(scene, [LAYERED["brushed metal"]])], addon=True)[0] >= 0).all()


@each(THREEJS[:2] + BABYLON[:1] + PLAYCANVAS[:1])
def test_awkward_lights_and_mirrors(driver, job):
    materials = [material(GOLD, 1, 0), material(RUST, 0, 1)] + [VELVET, LAYERED["brushed metal"]] * ("three" in driver)
    lights = {"under the floor": Light((0, -1, 0), (0, 0, 1), (1, 0, 0)),
              "turned away": Light((0, 1, -4.1), (0, 1, 0), (1, 0, 0)),
              "through the floor": Light((0, 0, 0), (1, 0, 0), (0, 1, 0)),
              "in the floor": Light((0, 0, 0), (0, 0, 1), (1, 0, 0)),
              "the whole sky": Light((0, 2, 0), (400, 0, 0), (0, 0, 400))}
    scenes = [replace(SCENES["floor, wall"], light=light) for light in lights.values()]
    pictures = draw(driver, [(scene, materials) for scene in scenes], addon=True, **job)
    under, away, through, within, sky = np.reshape(pictures, (len(lights), len(materials), -1, 3))
    assert (under == 0).all()
    assert (away.max() > 0.1) if driver == "playcanvas" else (away == 0).all()  # its lights have two sides
    assert all((0 <= picture).all() and picture.max() < 1.2 for picture in (through, within, sky))
    assert sky[0, :, 0] == pytest.approx(1, abs=0.02)
