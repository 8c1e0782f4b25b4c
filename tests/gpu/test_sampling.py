"""The shaders' light samplers against their own densities, in every language."""
import math

import numpy as np
import pytest

from cases import DISK, POLYGON, RECT, SPHERE, TUBE, plain, unit
from programs import MAINS, RESOURCES, VECTORS, compiled_hlsl

BINS, STEPS, DRAWS = 8, 24, 20000
NORMAL, VIEW = np.array([0, 0.6, 0.8]), np.array([0.8, 0.36, 0.48])
MIRROR = 2 * (NORMAL @ VIEW) * NORMAL - VIEW
ELL = [(1, -1), (1, 0), (0, 0), (0, 1), (-1, 1), (-1, -1)]  # a polygon whose first corner does not see all of it

# A case's first corner holds two random numbers or a direction, and its `count` says what is wanted.
BODY = """
    surface = ltc_surface(SOURCES c[0].xyz, c[1].xyz, c[3].x, c[7].xyz, c[7].www);
    if (c[0].w == 0.0) {
        c[9] = ltc_rect_sample(surface, c[4].xyz, c[5].xyz, c[6].xyz, c[8].xy);
        c[10].x = ltc_rect_density(surface, c[4].xyz, c[5].xyz, c[6].xyz, c[8].xyz);
    } else if (c[0].w == 1.0) {
        c[9] = ltc_disk_sample(surface, c[4].xyz, c[5].xyz, c[6].xyz, c[8].xy);
        c[10].x = ltc_disk_density(surface, c[4].xyz, c[5].xyz, c[6].xyz, c[8].xyz);
    } else if (c[0].w == 3.0) {
        c[9] = ltc_tube_sample(surface, c[4].xyz, c[5].xyz, c[4].w, true, c[8].xy);
        c[10].x = ltc_tube_density(surface, c[4].xyz, c[5].xyz, c[4].w, true, c[8].xyz);
    } else if (c[0].w == 4.0) {
        CORNERS
        c[9] = ltc_polygon_sample(surface, corners, 6, c[8].xy);
        c[10].x = ltc_polygon_density(surface, corners, 6, c[8].xyz);
    } else {
        c[9] = ltc_sphere_sample(surface, c[4].xyz, c[4].w, c[8].xy);
        c[10].x = ltc_sphere_density(surface, c[4].xyz, c[4].w, c[8].xyz);
    }
    color = c[9].xyz;
    if (c[3].w == 1.0) { color = c[9].www; }
    if (c[3].w == 2.0) { color = c[10].xxx; }
""".replace("CORNERS", "".join(f"corners[{i}] = c[4].xyz + c[5].xyz * {a:.1f} + c[6].xyz * {b:.1f};"
                               for i, (a, b) in enumerate(ELL)))
POSITION, ITS_DENSITY, DENSITY = range(3)

LIGHTS = {
    "rect": dict(shape=RECT, center=MIRROR + (0, 0.2, 0), u=(0.5, 0, 0.4), v=(0.1, 0.5, -0.3)),
    "small rect": dict(shape=RECT, center=MIRROR + (0, 0.5, 0), u=(1e-3, 0, 1e-3), v=(0, 1e-3, 0)),
    "ellipse": dict(shape=DISK, center=MIRROR + (0, 0.3, -0.1), u=(0.4, 0, 0.5), v=(0.1, -0.6, 0.3)),
    "sphere": dict(shape=SPHERE, center=MIRROR + (0.1, -0.2, 0.1), radius=0.6),
}


@pytest.fixture(scope="module", params=[("gl", 1), ("gl", 2), ("gles", 1), ("hlsl", 2), ("wgsl", 2)], ids=str)
def run(request, shade, table):
    """Gives what is wanted of a light for each row of `inputs`: two random numbers, or a direction."""
    runner, lobes = request.param
    language = runner if runner in MAINS else "glsl"
    shaders = shade.shaders(table("--size", "16", "--lobes", str(lobes)))
    form, types = RESOURCES[language]
    sources = [*shaders.textures, *["filtering"] * (language != "glsl")]
    program = shaders.source(language) + "\n".join(
        form.format(type=types["2d"], name=name, binding=3 + index) for index, name in enumerate(shaders.textures))
    program += MAINS[language].replace("BODY", BODY.replace("SOURCES", "".join(f"{name}, " for name in sources)))
    program = compiled_hlsl(program, shade.scratch) if runner == "hlsl" else program

    def each(wanted, light, inputs, roughness=0.5):
        cases = plain(len(inputs), normal=NORMAL, view=VIEW, roughness=roughness, **light)
        cases["count"] = wanted
        cases["corners"][:, 0, :inputs.shape[1]] = inputs
        rows = cases.view(np.float32).reshape(-1, VECTORS, 4)
        found = (shade.on_dawn(program, shaders.textures, rows) if runner == "wgsl"
                 else shade.context(runner == "gles").run(program, shaders.textures, rows)).astype(float)
        return found[:, :3] if wanted == POSITION else found[:, 0]

    return each


def plane_of(light):
    """The columns u, v and center. A sphere is the disk through its centre that hides just as much."""
    if light["shape"] != SPHERE:
        return np.array([light["u"], light["v"], light["center"]], float).T
    center = light["center"]
    u = unit(np.cross(center, (0, 0, 1)))
    reach = np.linalg.norm(center) * np.tan(np.arcsin(light["radius"] / np.linalg.norm(center)))
    return np.array([reach * u, reach * np.cross(unit(center), u), center]).T


def assert_likely(counts, expected):
    chi_square, freedom = np.sum((counts - expected) ** 2 / expected), counts.size - 1
    # Wilson and Hilferty's cube root is normal; 3.1 deviations are one chance in a thousand.
    assert ((chi_square / freedom) ** (1 / 3) - 1 + 2 / (9 * freedom)) / math.sqrt(2 / (9 * freedom)) < 3.1


@pytest.mark.parametrize("name", LIGHTS)
def test_samples_pass_a_chi_square_test_against_their_density(run, name):
    """Round lights are binned by the square of the radius, and by the angle."""
    light, plane, is_round = LIGHTS[name], plane_of(LIGHTS[name]), LIGHTS[name]["shape"] != RECT
    s, t = (np.mgrid[:BINS * STEPS, :BINS * STEPS].reshape(2, -1) + 0.5) / (BINS * STEPS)
    a, b = np.sqrt(s) * [np.cos(2 * np.pi * t), np.sin(2 * np.pi * t)] if is_round else (2 * s - 1, 2 * t - 1)
    points = np.stack([a, b, np.ones_like(a)], 1) @ plane.T
    solid_angles = (np.pi if is_round else 4) / len(s) * abs(np.linalg.det(plane)) / np.linalg.norm(points, axis=1) ** 3
    shares = (run(DENSITY, light, points) * solid_angles).reshape(BINS, STEPS, BINS, STEPS).sum((1, 3))
    assert shares.sum() == pytest.approx(1, abs=0.003) and DRAWS * shares.min() > 5

    random = np.random.default_rng(1).random((DRAWS, 2))
    drawn = run(POSITION, light, random)
    a, b, depth = np.linalg.solve(plane, drawn.T)
    a, b = a / depth, b / depth
    s, t = (a * a + b * b, np.arctan2(b, a) / (2 * np.pi) % 1) if is_round else ((a + 1) / 2, (b + 1) / 2)
    assert min(s.min(), t.min()) > -1e-3 and max(s.max(), t.max()) < 1.001
    counts = np.histogram2d(s.clip(0, 1), t.clip(0, 1), BINS, [[0, 1], [0, 1]])[0]
    assert_likely(counts, DRAWS * shares)

    inside = (s < 0.99) & (is_round | (s > 0.01) & (abs(t - 0.5) < 0.49))
    assert run(ITS_DENSITY, light, random)[inside] == pytest.approx(run(DENSITY, light, drawn)[inside], rel=2e-3)
    if light["shape"] == SPHERE:
        assert np.linalg.norm(drawn - light["center"], axis=1) == pytest.approx(light["radius"], abs=1e-4)


def beyond_tube(light, points):
    """How far each point is outside the tube's side or its ends."""
    offsets, axis = points - light["center"], unit(np.array(light["u"]))
    return np.maximum(np.linalg.norm(np.cross(offsets, axis), axis=-1) - light["radius"],
                      abs(offsets @ axis) - np.linalg.norm(light["u"]))


@pytest.mark.parametrize("light", [
    {**LIGHTS["rect"], "shape": POLYGON}, dict(shape=TUBE, center=MIRROR, u=0.4 * VIEW, radius=0.15),
    dict(shape=TUBE, center=2 * MIRROR + (0, 0.6, 0), u=0.5 * MIRROR, radius=0.35)],
    ids=["concave", "side", "side and cap"])
def test_samples_that_may_miss_follow_their_density(run, light):
    """The bins lie on a rectangle that hides the light. One more holds the misses and all that is rare."""
    is_tube = light["shape"] == TUBE
    plane = plane_of({**light, "shape": SPHERE, "radius": np.linalg.norm(light["u"]) + light["radius"]}
                     if is_tube else light)
    a, b = (np.mgrid[:BINS * STEPS, :BINS * STEPS].reshape(2, -1) + 0.5) * (2 / (BINS * STEPS)) - 1
    points = np.stack([a, b, np.ones_like(a)], 1) @ plane.T
    density = run(DENSITY, light, points)
    if is_tube:
        nearest = beyond_tube(light, points[::7] * np.linspace(0.5, 1.5, 201)[:, None, None]).min(0)
        assert np.all(density[::7][nearest < 0] > 0) and not density[::7][nearest > 0.01].any()
    else:
        assert np.array_equal(density > 0, (a < 0) | (b < 0))
    solid_angles = 4 / len(a) * abs(np.linalg.det(plane)) / np.linalg.norm(points, axis=1) ** 3
    expected = DRAWS * (density * solid_angles).reshape(BINS, STEPS, BINS, STEPS).sum((1, 3))

    random = np.random.default_rng(1).random((DRAWS, 2))
    densities = run(ITS_DENSITY, light, random)
    drawn = run(POSITION, light, random)[densities > 0]
    assert len(drawn) > 0.7 * DRAWS
    assert np.mean(np.isclose(run(DENSITY, light, drawn), densities[densities > 0], rtol=2e-3)) > 0.999
    a, b, depth = np.linalg.solve(plane, drawn.T)
    assert (beyond_tube(light, drawn) if is_tube else depth - 1) == pytest.approx(0, abs=1e-3)
    counts, common = np.histogram2d(a / depth, b / depth, BINS, [[-1, 1], [-1, 1]])[0], expected > 20
    assert_likely(*(np.append(each[common], DRAWS - each[common].sum()) for each in (counts, expected)))


@pytest.mark.parametrize("name", ["rect", "ellipse", "sphere"])
def test_samples_gather_round_a_sharp_reflection(run, name):
    """The light spans about a radian, and GGX of roughness 0.07 about a hundredth of that."""
    drawn = unit(run(POSITION, LIGHTS[name], np.random.default_rng(2).random((1000, 2)), roughness=1 / 15))
    assert np.median(np.linalg.norm(drawn - MIRROR, axis=1)) < 0.06


def test_a_light_that_cannot_be_seen_has_no_density(run):
    corners = np.array([[0, 0], [1, 1], [0.5, 0.5], [0, 1]])
    for light in (dict(shape=RECT, center=(0, 0, 1), u=(0, 0, 0.5), v=(1, 0, 0)), dict(shape=DISK, center=(0, 0, 1)),
                  dict(shape=SPHERE, center=(0, 0, 1), radius=2), dict(shape=SPHERE)):
        assert np.all(np.isfinite(run(POSITION, light, corners))) and not run(ITS_DENSITY, light, corners).any()
    assert not run(DENSITY, LIGHTS["rect"], np.array([-MIRROR, VIEW])).any()
