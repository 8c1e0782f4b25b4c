"""The shaders' shadows from one map, against ray-traced ones. tests/engines runs them in WGSL."""
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import shadow_scenes
from programs import VECTORS, Shaders, compiled_hlsl, whole_program
from shadow_scenes import ROOMS, ZOOM, Room, error, random_room

SIZE = 160


@pytest.fixture(scope="module")
def shaders(table):
    return Shaders(table("--size", "16", "--lobes", "1"))


@pytest.fixture(scope="module")
def pictures(shade, shaders):
    """Gives a room's channels of shadow_scenes.OURS, and those of TRUTH."""
    context = shade.context(False)
    levels = cache(lambda room: shadow_scenes.shadow_map(context, shaders.source("glsl"), room))

    @cache
    def both(room, rays=5):
        found = (shadow_scenes.shadowed(context, shaders, room, SIZE, levels(room), rays),
                 shadow_scenes.truth(context, room, SIZE))
        return [np.moveaxis(picture, -1, 0) for picture in found]

    both.levels = levels
    return both


@pytest.mark.parametrize("room", [*ROOMS.values(), *map(random_room, range(20, 24))], ids=[*ROOMS, *"abcd"])
def test_a_room_is_within_6_percent_and_twice_as_near_as_with_a_hard_shadow(pictures, room):
    (ours, unshadowed, *_), (truth, lit, hard, _) = pictures(room)
    print(f"ours {error(ours, truth):.4f}, hard {error(hard, truth):.4f}, none {error(lit, truth):.4f}")
    assert error(ours, truth) < 0.06
    assert error(ours * lit / np.maximum(unshadowed, 1e-20), truth) < 0.5 * error(hard, truth)


def test_a_highlight_gets_a_shadow_of_its_own(pictures):
    (ours, _, as_diffuse, _), (truth, *_) = pictures(replace(ROOMS["metal"], roughness=0.12))
    assert error(ours, truth) < 0.5 * error(as_diffuse, truth)


def test_more_rays_shadow_a_strip_better(pictures):
    strip = replace(ROOMS["balls"], half_sizes=(1.3, 0.05))
    few, many = (error(ours[0], truth[0]) for ours, truth in (pictures(strip, 5), pictures(strip, 21)))
    assert many < 0.8 * few and few < 0.06


@pytest.mark.parametrize("room", [
    Room((-3.9, 0.8, 0), (0.66, 0.66)), Room((0.1, 3, 0), (0.02, 0.02)),
    Room((1, 3, 2), (0.6, 0.6), boxes=(((-9, 0, -1.2), (9, 9, -1)), ((-1.2, 0, -9), (-1, 9, 9))))],
    ids=["grazing", "small", "corner"])
def test_surfaces_that_nothing_shadows_have_no_acne(pictures, room):
    (ours, unshadowed, *_), _ = pictures(room)
    assert np.all(ours >= unshadowed - 0.01 * unshadowed.max()) and error(ours, unshadowed) < 1e-3


@pytest.mark.parametrize("floor_casts", [False, True])
def test_no_light_leaks_in_where_a_wall_meets_the_floor(pictures, floor_casts):
    """The wall is 5 cm thick, and the eye is on its dark side."""
    room = Room((0.4, 2.8, -2.8), (0.66, 0.66), boxes=(((-9, 0, -0.05), (9, 0.6, 0)),), eye=(0.2, 0.6, 0.9),
                floor_casts=floor_casts)
    (ours, *_), (truth, lit, *_) = pictures(room)
    hidden = (truth == 0) & (lit > 0)
    foot = np.argmax(hidden, axis=0) + np.arange(12)[:, None]  # the first rows of floor under the wall
    assert np.take_along_axis(hidden, foot, 0).all() and np.take_along_axis(ours, foot, 0).max() < 0.01 * lit.max()


def test_hlsl_gives_what_glsl_gives(shade, shaders, pictures):
    """For points of the floor under a light that looks straight down, with its right along x."""
    body = f"""surface = ltc_surface(SOURCES, c[1].xyz, c[2].xyz, 0.3, c[1].yyy, c[1].yyy);
        LtcShadow shadow = ltc_shadow(MAPS, 0, 512.0, c[3].xyz * {ZOOM}, c[4].xyz * {ZOOM}, -c[1].xyz, c[1].xyz,
            c[0].xyz, c[3].xyz * 0.5, c[4].xyz * 0.5);
        color = ltc_shadow_texel(FIRST, c[0].xz, 0.03, 0.3).xyz;
        color.x = ltc_unshadowed(shadow, MAPS, surface, 5);"""
    rows = np.zeros((2000, VECTORS, 4), np.float32)
    rows[:, :5, :3] = (0, 4, 0), (0, 1, 0), (0.6, 0.8, 0), (1, 0, 0), (0, 0, -1)
    rows[:, 0, [0, 2]] = np.random.default_rng(0).uniform(-1.5, 1.5, (2000, 2))
    textures = {**shaders.textures, "maps": ("array", pictures.levels(ROOMS["balls"]))}
    results = []
    for language, sampler in ("glsl", ""), ("hlsl", ", filtering"):
        text = body.replace("SOURCES", ", ".join(shaders.textures) + sampler).replace("MAPS", "maps" + sampler)
        kinds = {name: kind for name, (kind, _) in textures.items()}
        program = whole_program(language, shaders.source(language), kinds,
                                text.replace("FIRST", next(iter(shaders.textures)) + sampler))
        program = compiled_hlsl(program, shade.scratch) if sampler else program
        results.append(shade.context(False).run(program, textures, rows))
    assert results[1] == pytest.approx(results[0], abs=2e-3) and 0.05 < np.mean(results[0][:, 0] < 0.9) < 0.9
