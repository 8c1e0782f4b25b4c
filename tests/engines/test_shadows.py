"""Shadows of area lights in three.js, against ray-traced ones."""
import json
import sys
from dataclasses import asdict, replace
from functools import cache

import numpy as np
import pytest
from browser import ROOT, new_project, output_of, run

sys.path.append(str(ROOT / "tests/gpu"))
import shadow_scenes  # noqa: E402
from opengl import Context  # noqa: E402
from shadow_scenes import ROOMS, VIEW, error  # noqa: E402

SIZE = 128
context = cache(Context)


@cache
def truth(room, size=SIZE):
    """Shadowed, unshadowed, and with a hard shadow."""
    return np.moveaxis(shadow_scenes.truth(context(False), room, size), -1, 0)[:3]


def lamp(room, casts=True, texels=512, shape=None, **shadow):
    return {"shape": shape or room.shape, "center": room.center, "up": list(room.axes()[1]),
            "half_sizes": room.half_sizes,
            "casts": casts, "texels": texels, "shadow": {"intensity": 1, "autoUpdate": True, "fov": None, **shadow}}


def scene(room, *lights, receives=True):
    return {**asdict(room), "lights": lights or [lamp(room)], "receives": receives}


def draw(driver, scenes, size=SIZE, **job):
    result = run(driver, scenes, size=size, fov=2 * np.degrees(np.arctan(VIEW / 2)), **job)
    assert result["errors"] == [], "\n".join(error[:600] for error in result["errors"][:4])
    return np.array(result["pictures"], float)


def share_of(shadowed, unshadowed):
    return np.divide(shadowed, unshadowed, out=np.ones_like(shadowed), where=unshadowed > 0)


def with_true_shadows(unshadowed, casting, others=()):
    """The engine's own BRDF differs a little from the ray tracer's, so that gives only the share that arrives."""
    arriving = sum(truth(room)[0] for room in casting) + sum(truth(room)[1] for room in others)
    return unshadowed * share_of(arriving, sum(truth(room)[1] for room in [*casting, *others]))


def test_rooms_are_within_6_percent_and_twice_as_near_as_with_a_spot_light_s_shadow():
    """The spot light stands at the light's centre. Its shadow darkens the area light, with the blur that suits best."""
    radii = (1, 4, 8)
    scenes = [scene(room, lamp(room, texels=1024), receives=receives)
              for room in ROOMS.values() for receives in (True, False)]
    scenes += [scene(room, lamp(room, texels=1024, shape="spot", **shadow)) for room in ROOMS.values()
               for shadow in ({"intensity": 0}, *({"radius": radius} for radius in radii))]
    areas, spots = np.split(draw("threejs_shadows", scenes), [2 * len(ROOMS)])
    by_room = (np.split(each, len(ROOMS)) for each in (areas, spots))
    for (name, room), (ours, unshadowed), (bare, *shaded) in zip(ROOMS.items(), *by_room):
        expected = with_true_shadows(unshadowed, [room])
        by_spot = [error(unshadowed * share_of(each, bare), expected) for each in shaded]
        print(f"{name}: ours {error(ours, expected):.4f}, none {error(unshadowed, expected):.4f}, spot",
              np.round(by_spot, 4))
        assert error(ours, expected) < min(0.06, 0.5 * min(by_spot))
        assert error(ours, truth(room)[0]) < 0.06


BALLS = ROOMS["balls"]
RECTANGLES = [replace(BALLS, center=(2.5, 3, 0.5), half_sizes=(0.5, 0.2)), BALLS]
SHAPES = [replace(RECTANGLES[0], shape="disk"), replace(BALLS, shape="tube", half_sizes=(0.6, 0.1)),
          replace(BALLS, shape="sphere", center=(0.5, 3, -2.5), half_sizes=(0.35, 0.35))]
REVERSED, LOGARITHMIC = {"reversedDepthBuffer": True}, {"logarithmicDepthBuffer": True}
COATED = {"clearcoat": 0.5, "clearcoatRoughness": 0.3, "flatShading": True}
RENDERERS = {
    "WebGL": ("threejs_shadows", SHAPES, {"type": "VSMShadowMap", "settings": REVERSED}),
    "WebGL, oldest": ("threejs_shadows", RECTANGLES, {"version": "three-oldest", "layers": COATED,
                                                      "settings": {**LOGARITHMIC, "precision": "mediump"}}),
    "WebGPU": ("threejs_nodes_shadows", RECTANGLES, {"webgpu": True, "settings": REVERSED}),
    "WebGPU, oldest": ("threejs_nodes_shadows", RECTANGLES,
                       {"webgpu": True, "version": "three-webgpu-oldest", "type": "VSMShadowMap"}),
    "WebGPU's fallback": ("threejs_nodes_shadows", RECTANGLES, {"settings": LOGARITHMIC, "layers": COATED}),
}


@pytest.mark.parametrize("name", RENDERERS)
def test_shadows_follow_changes_to_the_lights_and_casters(name):
    """Each renderer has another kind of depth buffer or shadow map."""
    driver, rooms, job = RENDERERS[name]

    def lamps(texels=256, **shadow):
        return [lamp(room, texels=texels, **shadow) for room in rooms]

    bare = [replace(room, balls=()) for room in rooms]
    some, every, faint, finer, stale, fresh = draw(driver, [
        scene(BALLS, lamp(rooms[0], casts=False), *lamps()[1:]), scene(BALLS, *lamps()),
        scene(BALLS, *lamps(intensity=0.5)), scene(BALLS, *lamps(600, fov=70)),
        scene(bare[0], *lamps(600, autoUpdate=False)), scene(bare[0], *lamps())], **job)
    unshadowed = 2 * faint - every
    for picture, casting in (some, 1), (every, 0), (finer, 0):
        expected = with_true_shadows(unshadowed, rooms[casting:], rooms[:casting])
        print(f"{error(picture, expected):.4f} of {error(unshadowed, expected):.4f}")
        assert error(picture, expected) < 0.1 * error(unshadowed, expected)
    floor = np.isclose(*(sum(truth(room)[1] for room in each) for each in (rooms, bare)))
    assert error(stale[floor], finer[floor]) < 0.005 and error(fresh[floor], unshadowed[floor]) < 0.005


@pytest.mark.parametrize("entry, change, lack", [
    ("three", 'THREE.ShaderChunk.lights_pars_begin = '
              'THREE.ShaderChunk.lights_pars_begin.replace("receiveShadow", "other")', "receiveShadow"),
    ("three/webgpu", "delete THREE.ShadowNode.prototype.renderShadow", "renderShadow")], ids=["WebGL", "WebGPU"])
def test_a_version_that_cannot_be_patched_keeps_its_lights_and_their_settings(entry, change, lack):
    script = f"""import * as THREE from "{entry}"; import {{ installAreaLights }} from "ltcfit/{entry}";
        import {{ installAreaLightShadows }} from "ltcfit/{entry}/shadows";
        {change};
        const warnings = [];
        console.warn = (text) => warnings.push(text);
        const outcomes = [installAreaLightShadows(), installAreaLightShadows(), installAreaLights()];
        const light = new THREE.RectAreaLight();
        Object.assign(light.shadow, {{ mapSize: new THREE.Vector2(300, 300), fov: 50 }});
        const {{ mapSize, fov }} = light.clone().shadow;
        console.log(JSON.stringify([...outcomes, warnings, [...mapSize, fov]]));"""
    printed = output_of("node", "--input-type=module", "-e", script, cwd=new_project({"three": "three"}))
    first, again, lights, warnings, settings = json.loads(printed)
    assert not first["installed"] and lack in first["reason"] and again == first and lights["installed"]
    assert warnings == [f"ltcfit: area lights cast no shadows, because {first['reason']}."]
    assert settings == [256, 256, 50]
