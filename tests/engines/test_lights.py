"""three.js's disks, spheres, tubes and pictures against ground truth. `pytest-3 -s` prints the figures."""
from dataclasses import replace

import numpy as np
import pytest
from browser import draw
from light_truth import Picture, reflected, seen_directly
from scenes import ORIGIN, SCENES, UP, Light, Scene, facing, material
from truth import error

MATERIALS = {"metal": material((0.8, 0.8, 0.8), 1, 0.3), "paint": material((0.6, 0.5, 0.4), 0, 0.5)}
LAYERED = {"clear coat": material((0.6, 0.2, 0.1), 0, 0.6, clearcoat=1, clearcoatRoughness=0.2),
           "brushed": material((0.8, 0.8, 0.8), 1, 0.3, anisotropy=0.6),
           "sheen": material((0, 0, 0), 0, 1, specularIntensity=0, sheen=1,
                             sheenColor=(0.9, 0.3, 0.4), sheenRoughness=0.5)}
FLOOR = replace(SCENES["floor, panel"], eye=(0, 1.5, 3), width=18, height=12)
BALL = replace(SCENES["sphere, softbox"], width=14, height=14)
WARM = {"color": (1, 0.8, 0.6), "intensity": 3}
RENDERERS = {"WebGL": {"driver": "threejs_lights"},
             "oldest WebGL": {"driver": "threejs_lights", "version": "three-oldest"},
             "WebGPU": {"driver": "threejs_nodes_lights", "webgpu": True},
             "oldest WebGPU": {"driver": "threejs_nodes_lights", "version": "three-webgpu-oldest", "webgpu": True},
             "WebGPU's fallback": {"driver": "threejs_nodes_lights"}}


def lights_at(center):
    return {"disk": facing(center, ORIGIN, 0.7, 0.5, shape="disk", **WARM),
            "sphere": facing(center, ORIGIN, 0.4, 0.4, shape="sphere", **WARM),
            "tube": facing(center, (2, 0, 1), 0.9, 0.06, shape="tube", **WARM),
            "picture": facing(center, ORIGIN, 1, 0.6, picture=Picture("canvas", 0), **WARM)}


def drawn(renderer, scenes, materials, **job):
    def plain(light):
        return replace(light, picture=light.picture and light.picture.job())

    shots = [(replace(scene, light=plain(scene.light), more_lights=tuple(map(plain, scene.more_lights))),
              list(materials)) for scene in scenes]
    return draw(shots=shots, **RENDERERS[renderer], **job)


def expected(scene, material):
    return sum(reflected(replace(scene, light=light, more_lights=()), material)
               for light in (scene.light, *scene.more_lights))


def test_each_light_on_each_material():
    scenes = [replace(scene, light=light) for scene, center in ((FLOOR, (0.3, 1, -2)), (BALL, (2.4, 1.8, 1.5)))
              for light in lights_at(center).values()]
    materials = MATERIALS | LAYERED
    wanted = [expected(scene, each) for scene in scenes for each in materials.values()]
    pictures = drawn("WebGL", scenes, materials.values(), early=True)
    found = np.reshape([error(*pair) for pair in zip(pictures, wanted, strict=True)], (2, 4, -1))
    print("\npercent, floor and ball:", *materials, sep="  ")
    for name, floor, ball in zip(lights_at(UP + 1), *found):
        print(f"{name:8}", *(f"{100 * a:7.1f} {100 * b:4.1f}" for a, b in zip(floor, ball)))
    assert (found[:, :3] < (0.02, 0.02, 0.02, 0.09, 0.05)).all()
    assert (found[:, 3] < (0.075, 0.065, 0.06, 0.19, 0.18)).all()


@pytest.mark.parametrize("renderer", RENDERERS)
def test_lights_and_pictures_that_come_and_change(renderer):
    """The engine puts lights with a map first. Each scene's pictures differ from the last one's."""
    shapes = [lights_at((2, 1, 0))["disk"], lights_at((-2, 1, 0))["sphere"], lights_at((0, 2, 1))["tube"]]

    def screens(*pictures):
        return [facing((1.5 * i - 1, 1, -2), ORIGIN, *sizes, picture=picture, intensity=1 / np.prod(sizes))
                for i, (sizes, picture) in enumerate(zip(((0.7, 0.4), (0.15, 0.8), (0.5, 0.5)), pictures))]

    steps = [screens(Picture("video", 0)),
             screens(Picture("video", 1), Picture("upside_down", 0), Picture("target", 0)),
             screens(Picture(None, 0), Picture("upside_down", 2), Picture("target", 1))]
    first = facing((0, 3, -1), ORIGIN, 0.3, 0.3)
    scenes = [replace(FLOOR, light=first, more_lights=(*shapes[:4 - len(step)], *step)) for step in steps]
    found = [error(picture, expected(scene, MATERIALS["metal"]))
             for scene, picture in zip(scenes, drawn(renderer, scenes, [MATERIALS["metal"]]), strict=True)]
    print(renderer, np.round(found, 3))
    assert max(found) < 0.04


@pytest.mark.parametrize("renderer", ["WebGL", "WebGPU", "oldest WebGPU"])
def test_pictures_load_late_outgrow_their_texture_and_are_disposed_of(renderer):
    floors = np.reshape(drawn(renderer, [], [], life=True), (-1, 2, 4))[..., :3]
    white, black, red, yellow = (1, 1, 1), (0, 0, 0), (1, 0, 0), (1, 1, 0)
    for floor in np.moveaxis(floors / floors[0], 1, 0):
        np.testing.assert_allclose(floor, [white, black, red, (1, 1, 2), red, yellow, red], atol=0.01)


@pytest.mark.parametrize("renderer", ["WebGL", "WebGPU"])
def test_a_helper_shows_what_shines(renderer):
    def at_the_eye(eye, rays):
        return np.full(len(rays), 1e-6), np.broadcast_to(UP, rays.shape)

    center = (0.3, 1, -2)
    lights = lights_at(center) | {"tube": Light(center, (0.4, 0.3, 0.6), (0.24, -0.32, 0), "tube", **WARM)}
    lights["picture"] = replace(lights["picture"], picture=Picture("upside_down", 0))  # whose texels are sharp
    scenes = [Scene(at_the_eye, (0.5, 0, 0.5), center, 35, light, 30, 20) for light in lights.values()]
    pictures = drawn(renderer, scenes, [MATERIALS["metal"]], helpers=True)
    found = [error(picture, seen_directly(scene)) for scene, picture in zip(scenes, pictures, strict=True)]
    print(renderer, np.round(found, 3))
    assert max(found) < 0.05
