"""The add-ons against each engine's own point lights, summed over the light. `pytest-3 -s` prints the figures."""
from dataclasses import replace

import numpy as np
import pytest
import truth
from browser import draw, run
from replay import Replay, Screen
from scenes import HARD_SCENES, ORIGIN, SCENES, facing, material
from truth import error

STEEL, RUST, BLACK = (0.8, 0.8, 0.8), (0.6, 0.2, 0.1), (0, 0, 0)
VELVET = {"specularIntensity": 0, "sheen": 1, "sheenColor": (0.9, 0.3, 0.4)}
MATERIALS = {
    "metal": material(STEEL, 1, 0.3),
    "dielectric": material(BLACK, 0, 0.5),
    "clear coat": material(RUST, 0, 0.6, clearcoat=1, clearcoatRoughness=0.2),
    "lightly brushed": material(STEEL, 1, 0.2, anisotropy=0.4),
    "brushed": material(STEEL, 1, 0.3, anisotropy=0.8),
    "smooth sheen": material(BLACK, 0, 1, **VELVET, sheenRoughness=0.15),
    "sheen": material(BLACK, 0, 1, **VELVET, sheenRoughness=0.5),
}
BUMPY = [{**each, "normalMap": True} for each in MATERIALS.values()]
WINDOW, SPHERE = HARD_SCENES["floor, window"], SCENES["sphere, softbox"]
SHOTS = {**{name: (scene, list(MATERIALS.values())) for name, scene in (SCENES | HARD_SCENES).items()},
         "normal map": (WINDOW, BUMPY),
         "mirrored UVs": (replace(SPHERE, mirrored=True), BUMPY),
         "no tangents": (replace(WINDOW, has_tangents=False), list(MATERIALS.values())),
         "back faces": (replace(WINDOW, back=True), list(MATERIALS.values()))}
DARK = 1e-4  # of the light's radiance; a darker picture is judged as if it were this bright


def errors(pictures, expected):
    return np.array([np.abs(found - wanted).mean() / max(wanted.mean(), DARK)
                     for found, wanted in zip(pictures, expected, strict=True)])


@pytest.mark.parametrize("engine", ["threejs", "babylon"])
def test_no_scene_is_worse_than_stock_or_off_by_6_percent(engine):
    summed = draw(engine, SHOTS.values(), summed=True)
    stock, ours = (errors(draw(engine, SHOTS.values(), addon=addon), summed).reshape(len(SHOTS), -1)
                   for addon in (False, True))
    print(f"\n{engine}, percent, stock and ours:", *MATERIALS, sep="  ")
    for name, *rows in [*zip(SHOTS, stock, ours), ("mean", stock.mean(0), ours.mean(0))]:
        print(f"{name:18}", *(f"{100 * a:7.1f} {100 * b:4.1f}" for a, b in zip(*rows)))
    assert (ours <= stock).all()
    assert (ours[:, 3:] < 0.06).all()  # brushed metal and sheen


@pytest.mark.parametrize("driver, version, job", [
    ("threejs", "three-oldest", {}), ("threejs_nodes", "three-webgpu-oldest", {"webgpu": True}),
    ("threejs_nodes", None, {"webgpu": True}), ("babylon", "babylon-oldest", {}), ("babylon", None, {"webgpu": True})],
    ids=str)
def test_the_other_ends_of_each_range_and_webgpu(driver, version, job):
    scene = replace(SPHERE, width=12, height=12, more_lights=(SCENES["floor, panel"].light,))
    shots = [(scene, [MATERIALS[name] for name in ("metal", "clear coat", "brushed", "sheen")])]
    summed = draw(driver.split("_")[0], shots, version=version, summed=True)
    found = errors(draw(driver, shots, version=version, addon=True, **job), summed)
    print(driver, version, found.round(3))
    assert (found < 0.03).all()


def test_faint_anisotropy_follows_a_normal_map():
    shots = [(replace(SPHERE, light=facing(SPHERE.light.center, ORIGIN, half, half, intensity=half**-2)),
              [material(STEEL, 1, 0.7, anisotropy=0.5, normalMap=True)]) for half in (0.1, 0.8)]
    assert (errors(draw("threejs", shots, addon=True), draw("threejs", shots, summed=True)) < 0.06).all()


def test_anisotropy_starts_without_a_pop_and_leaves_no_hole():
    """A hole is a pixel that is much darker than the nearest on both sides of it."""
    steel = [material(STEEL, 1, 0.2, anisotropy=anisotropy) for anisotropy in (0, 0.01, 0.4)]
    strip = replace(HARD_SCENES["floor, low strip"], width=150, height=100, fov=30)
    plain, barely, brushed = draw("threejs", [(strip, steel)], addon=True)
    assert error(barely, plain) < 0.005
    rows = brushed[:, 0].reshape(strip.height, strip.width)
    for lines in rows, rows.T:
        assert (lines[1:-1] > 0.95 * np.minimum(lines[:-2], lines[2:])).all()


@pytest.mark.parametrize("engine", ["threejs", "babylon"])
def test_mediump_changes_nothing_visible(engine):
    """Chromium's SwiftShader takes mediump as highp, so the draws are repeated on Mesa, which uses 16 bits."""
    shot = SPHERE.job([material(RUST, 0.5, 0.4), MATERIALS["brushed"], MATERIALS["sheen"]])
    result = run(engine, [shot], addon=True, record=True, precision="mediump")
    screen = Screen(SPHERE.width, SPHERE.height)
    for recorded, picture in zip(result["recorded"], result["pictures"], strict=True):
        assert all("precision mediump float" in source for _, source in recorded["shaders"])
        Replay(screen, recorded).milliseconds(1)
        found = error(screen.colours()[::-1][tuple(SPHERE.seen()["pixels"].T)], np.array(picture))
        print(engine, "mediump:", round(found, 4))
        assert 1e-4 < found < 0.01


def test_a_second_call_in_a_users_shader_gets_its_own_material():
    call = ("RE_Direct_RectArea(rectAreaLights[0], geometryPosition, geometryNormal, geometryViewDir, vec3(0), other, "
            "reflectedLight);")
    chunk = "#include <lights_fragment_begin>"
    edit = chunk, f"{chunk}\nPhysicalMaterial other = material; other.roughness = 0.2;\n{call}"
    rough, smooth = material(STEEL, 1, 0.3), material(STEEL, 1, 0.2)
    both, = draw("threejs", [(SPHERE, [rough])], addon=True, edits=[edit])
    assert error(both, sum(draw("threejs", [(SPHERE, [rough, smooth])], addon=True))) < 0.01


@pytest.mark.parametrize("driver, job", [("threejs", {}), ("threejs_nodes", {"webgpu": True}), ("playcanvas", {})],
                         ids=str)
def test_a_call_after_the_first_frame_takes_effect(driver, job):
    shots = [(SCENES["floor, grazing"], [MATERIALS["metal"]] * 2)]
    before, after = draw(driver, shots, late=True, options={"stockRoughness": True}, **job)
    early, _ = draw(driver, shots, addon=True, options={"stockRoughness": True}, **job)
    assert error(before, early) > 0.05 and error(after, early) < 1e-3


def test_an_engine_that_cannot_be_patched_keeps_its_area_lights():
    shots = [(SPHERE, [MATERIALS["metal"]])]
    result = run("threejs", [SPHERE.job(shots[0][1])], addon=True,
                 chunkEdits=[("lights_physical_pars_fragment", "RE_Direct_Physical", "RE_Punctual")])
    assert len(result["errors"]) == 1 and "RE_Direct_Physical" in result["errors"][0]
    assert truth.errors(np.array(result["pictures"]), truth.plain, shots) < 0.1
