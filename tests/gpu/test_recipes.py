"""The code of docs/recipes.md, on Mesa, against what physics gives."""
import re

import numpy as np
import pytest

from cases import RECT, direction, plain, seeded, unit
from programs import VECTORS, whole_program

NAMES = """vec3 normal = c[0].xyz, view = c[1].xyz, center = c[4].xyz, u = c[5].xyz, v = c[6].xyz, half_axis = u;
    float radius = c[4].w;"""


@pytest.fixture(scope="module")
def page(root):
    return (root / "docs" / "recipes.md").read_text()


@pytest.fixture(scope="module")
def evaluate(page, shade, fitted):
    source = (fitted() / "ltc.glsl").read_text() + "".join(re.findall(r"^```glsl\n(.*?)^```", page, re.S | re.M))
    return lambda expression, cases: shade.run(
        "gl", whole_program("glsl", source, {}, f"{NAMES} color = vec3({expression});"), {},
        cases.view(np.float32).reshape(-1, VECTORS, 4))


def rectangles(count):
    cases = seeded(count, RECT, 21)
    cases["v"] = np.cross(np.cross(unit(cases["u"]), cases["v"]), unit(cases["u"]))
    return cases


def points_on(cases, steps):
    a, b = (grid.reshape(-1, 1, 1) for grid in np.meshgrid(steps, steps))
    return cases["center"] + a * cases["u"] + b * cases["v"]


@pytest.mark.parametrize("row, sides, call", [
    ("Rectangle", 1, "ltc_rect(WALL, center, u, v, false)"), ("Rectangle", 2, "ltc_rect(WALL, center, u, v, true)"),
    ("Disk", 1, "ltc_disk(WALL, center, u, v, false)"), ("Sphere", 1, "ltc_sphere(WALL, center, radius)"),
    ("Tube", 1, "ltc_tube(WALL, center, half_axis, radius, false)")])
def test_a_room_receives_the_lumens_of_its_lamp(evaluate, page, row, sides, call):
    """The room is a white ball of radius 2, whose illuminance is pi times its luminance."""
    index = np.arange(4096)
    inward = direction((index + 0.5) / 2048 - 1, index * np.pi * (3 - np.sqrt(5)))
    cases = plain(len(index), RECT, normal=inward, center=2 * inward, u=(0.5, 0, 0), v=(0, 0.2, 0.1), radius=0.02)
    area = re.search(rf"^\| {row}.*`(.*)`", page, re.M)[1]
    wall = evaluate(f"radiance_of(vec3(1.0, 0.6, 0.3), 800.0, {sides}.0 * {area}) * "
                    + call.replace("WALL", "ltc_lambert(normal, vec3(1.0))"), cases).mean(0)
    assert np.pi * wall @ (0.2126, 0.7152, 0.0722) * 16 * np.pi == pytest.approx(800, rel=0.01)
    assert wall / wall[0] == pytest.approx((1, 0.6, 0.3), rel=1e-3)


@pytest.mark.parametrize("has_u, has_v", [(1, 1), (1, 0), (0, 0)], ids=["rectangle", "tube", "sphere"])
def test_the_fade_follows_the_distance_to_the_nearest_point(evaluate, has_u, has_v):
    cases = rectangles(100)
    cases["center"] *= np.linspace(0.1, 3, len(cases))[:, None]
    cases["u"] *= has_u
    cases["v"] *= has_v
    distance = np.linalg.norm(points_on(cases, np.linspace(-1, 1, 101)), axis=-1).min(0)
    fade = evaluate("range_fade(center, u, v, 2.0)", cases)[:, 0]
    assert fade == pytest.approx(np.maximum(1 - (distance / 2) ** 4, 0) ** 2, abs=2e-3)
    assert set(fade[distance > 2.01]) == {0} and fade.max() > 0.99


def test_a_leaf_is_lit_on_both_sides(evaluate):
    cases = rectangles(300)
    facing = np.cross(cases["u"], cases["v"])
    cases = cases[np.sum(unit(facing) * cases["center"], -1) < -0.2]
    cases["center"] -= cases["normal"] * np.sum(cases["normal"] * cases["center"], -1, keepdims=True) * (
        np.arange(len(cases))[:, None] % 3)  # in front, across the leaf's plane, and behind
    points = points_on(cases, (np.arange(96) + 0.5) / 48 - 1)
    shown = np.maximum(-np.sum(np.cross(cases["u"], cases["v"]) * cases["center"], -1), 0)
    cosine_over_pi = np.sum(points * cases["normal"], -1) * shown / np.sum(points ** 2, -1) ** 2 / (48 ** 2 * np.pi)
    front, back = (np.maximum(side * cosine_over_pi, 0).sum(0)[:, None] for side in (1, -1))
    expected = front * (0.1, 0.3, 0.0) + back * (0.2, 0.0, 0.4)
    cases["normal"][::2] *= -1
    found = evaluate("lit_leaf(normal, view, vec3(0.1, 0.3, 0.0), vec3(0.2, 0.0, 0.4), center, u, v)", cases)
    assert (np.abs(found - expected).sum(0) <= 0.01 * expected.sum(0)).all()
