"""Shading faults that engines have had, ruled out in float32."""
import itertools

import numpy as np
import pytest

import cases as lights

ANISOTROPIC = ("--brdf", "ggx-aniso", "--size", "6")
SHAPES = list(lights.SHAPES.values())


@pytest.fixture(params=["gles", "wgsl"])
def run(request, shade, table):
    return lambda cases, *options: shade(request.param, table(*options), cases)


def facing(directions, size, shape, **fields):
    """Lights at a unit distance that face the origin."""
    u = lights.unit(np.cross(directions, (0.1, 1, 0.2)))
    return lights.plain(len(directions), shape, center=directions, u=size * u, v=size * np.cross(u, directions),
                        radius=size, **fields)


def sky(**fields):
    """A rectangle that fills the upper hemisphere, over a grid of roughness and view angle."""
    roughness, cos_theta = np.reshape(np.meshgrid(np.linspace(0.05, 1, 20), np.linspace(0.05, 1, 20)), (2, -1))
    return lights.plain(len(roughness), lights.RECT, center=(0, 0, 1e-5), u=(1, 0, 0), v=(0, 1, 0),
                        view=lights.direction(cos_theta, 1.0), roughness=roughness[:, None], **fields)


def test_a_light_under_the_surface_gives_exactly_zero(run):
    random = np.random.default_rng(1)
    below = lights.direction(random.uniform(-0.6, -0.18, 512), random.uniform(-np.pi, np.pi, 512))
    cases = np.concatenate([facing(below, 0.1, shape, horizon=horizon, view=lights.direction(0.1, 0.0))
                            for shape in SHAPES for horizon in range(4)])
    assert np.all(run(cases) == 0)
    cases["clip_to_surface"], cases["material"] = 0, lights.STOCK
    assert run(cases).max() > 0, "under a stock shader these lights do leak"


@pytest.mark.parametrize("shape", [lights.RECT, lights.DISK, lights.SPHERE, lights.TUBE])
def test_a_tiny_light_gives_one_highlight(run, shape):
    """A light of radiance 1e6 moves along two arcs through the mirror direction. They stop short of
    a grazing view itself, where GGX does brighten again."""
    angles = np.sinh(np.linspace(-1, 1, 401) * 8) / np.sinh(8) * 2
    views = lights.direction(np.cos(np.radians([0, 1, 20, 45, 70, 80, 88])), 0.0)
    sweeps = []
    for view in views:
        mirror = view * (-1, 1, 1)
        for across in ((0, 1, 0), np.cross(mirror, (0, 1, 0))):
            circle = np.outer(np.cos(angles), mirror) + np.outer(np.sin(angles), across)
            sweeps.append(facing(circle, 1e-3, shape, view=view, roughness=0.02))
    for seen in 1e6 * run(np.concatenate(sweeps))[:, 0].reshape(len(sweeps), -1):
        peak = seen.argmax()
        assert abs(angles[peak]) < 2e-3 and seen[peak] > 1e5
        for slope in (seen[peak:], seen[peak::-1]):
            assert np.all(slope <= 1.05 * np.minimum.accumulate(slope) + 0.02), "it brightens again"


def test_roughness_zero_is_a_sharp_mirror(run):
    views = lights.direction(np.cos(np.radians(np.arange(0, 86))), 0.0)
    on, beside = (facing(lights.unit(views * (-1, 1, 1) + (0, shift, 0)), 0.005, lights.RECT, view=views, roughness=0)
                  for shift in (0, 0.012))
    assert run(on).min() > 0.99
    assert run(beside).max() < 1e-3


@pytest.mark.parametrize("options", [(), ("--format", "analytic")])
def test_a_mirror_reflects_everything_up_to_its_silhouette(run, options):
    views = lights.direction(np.array([0.05, 0.03, 0.02, 0.015, 0.01, 0.005]), 0.0)
    cases = facing(views * (-1, 1, 1), 0.1, lights.RECT, view=views, roughness=0)
    np.testing.assert_allclose(run(cases, *options), 1, atol=0.01)


@pytest.mark.parametrize("options", [(), ANISOTROPIC, ("--format", "analytic")])
def test_degenerate_lights_are_finite(run, options):
    """Coordinates of -1, 0 and 1 give no area, points on the light, vertices on the horizon and
    views along the normal and the tangent; their scales make lights huge and tiny."""
    random, count = np.random.default_rng(2), 65536

    def lattice():
        return random.integers(-1, 2, (count, 3)) * random.choice([1, 1, 1, 1, 1e-6, 1e6], (count, 1))

    cases = lights.plain(
        count, random.choice(SHAPES, count), center=lattice(), u=lattice(), v=lattice(),
        radius=random.choice([0, 1e-6, 1, 1e6], count), horizon=random.integers(0, 4, count),
        view=random.choice([(0, 0, 1), (1, 0, 0), (0, 0.6, 0.8), (0, 0, -1)], count),
        tangent=random.choice([(1, 0, 0), (0, 0, 1), (0, 0, 0)], count),
        roughness=random.choice([0, 0.02, 0.5, 1], (count, 2)), material=random.integers(0, 3, count),
        flag=random.integers(0, 2, count), clip_to_surface=random.integers(0, 2, count))
    colors = run(np.concatenate([cases, lights.turned(cases, 2)]), *options)
    assert np.all(np.isfinite(colors)) and colors.min() >= 0
    assert colors.max() <= 10


def test_huge_and_on_axis_disks_are_not_black(run):
    radii = np.logspace(-4, 6, 101)
    cases = lights.plain(len(radii), lights.DISK, center=(0, 0, 1), u=np.outer(radii, (1, 0, 0)),
                         v=np.outer(radii, (0, 1, 0)), view=(0, 0, 1), material=lights.LAMBERT)
    np.testing.assert_allclose(run(cases)[:, 0], radii ** 2 / (1 + radii ** 2), rtol=1e-4)
    cases["material"] = lights.GLOSSY
    glossy = run(cases)[:, 0]
    assert glossy.min() > 0 and np.diff(glossy).min() > -1e-6 and glossy[-1] > 0.9


def test_the_frame_is_safe_along_the_normal(run):
    """The view is the normal, to within a few roundings, in any orientation."""
    tilts = np.resize([0, 1e-8, 1e-7, 1e-6, 1e-5], 1000)
    cases = facing(lights.unit(np.tile((0.2, 0.1, 1), (1000, 1))), 0.3, lights.RECT,
                   view=np.outer(tilts, (1, 0, 0)) + (0, 0, 1))
    colors = run(lights.turned(cases, 3))
    assert colors.min() > 0.1 and np.ptp(colors) < 1e-3


def test_the_scale_of_the_scene_changes_nothing(run):
    cases, factors = lights.every_shape(1024, seed=5), [1, 1e-3, 0.1, 100, 1e4]
    colors = run(np.concatenate([lights.scaled(cases, factor) for factor in factors])).reshape(len(factors), -1)
    assert np.abs(colors - colors[0]).max() < 3e-4


def test_f0_and_f90_weigh_the_two_channels(run, ltcfit, table):
    truth = ltcfit.json("shade", table(), "--roughness", 0.3, "--cos-theta", 0.2, "--rect", "0,0,1e-5 1,0,0 0,1,0")
    f0, f90 = np.array([0, 0.04, 0.9]), np.array([0, 0.5, 1])
    cases = lights.plain(3, lights.RECT, center=(0, 0, 1e-5), u=(1, 0, 0), v=(0, 1, 0), roughness=0.3,
                         view=lights.direction(0.2, 0.0), f0=f0, f90=f90)
    assert truth["truth_fresnel"] > 0.2
    expected = f0 * truth["truth"] + (f90[:, None] - f0) * truth["truth_fresnel"]
    np.testing.assert_allclose(run(cases), expected, atol=0.02)


@pytest.mark.parametrize("options", [(), ("--size", "16", "--lobes", "2"), ANISOTROPIC])
def test_a_white_furnace(run, options):
    assert run(sky(), *options).min() < 0.4, "single scattering loses light"
    np.testing.assert_allclose(run(sky(material=lights.MULTISCATTER), *options), 1, atol=2e-3)


@pytest.mark.parametrize("tiles", [2, 6, 24])
def test_a_furnace_of_many_lights(run, tiles):
    """Each face of a cube round the point is cut into tiles x tiles lights."""
    steps = (2 * np.arange(tiles) + 1) / tiles - 1
    a, b = np.reshape(np.meshgrid(steps, steps), (2, -1, 1))
    faces = [np.roll(np.eye(3), axis, 1) * [[side], [1], [1]] for axis in range(3) for side in (-1, 1)]
    center = np.concatenate([n + a * u + b * v for n, u, v in faces])
    u, v = (np.repeat([face[i] for face in faces], tiles * tiles, 0) / tiles for i in (1, 2))
    cases = np.concatenate([
        lights.plain(len(center), lights.RECT, center=center, u=u, v=v, view=lights.direction(cos_theta, 0.4),
                     roughness=roughness, material=lights.MULTISCATTER)
        for roughness in (0.1, 0.3, 0.6, 1) for cos_theta in (0.2, 0.6, 0.95)])
    np.testing.assert_allclose(run(cases)[:, 0].reshape(12, -1).sum(1), 1, atol=0.03)


def test_a_normal_that_faces_away_is_seen_edge_on(run):
    cosines = np.array([0, -0.01, -0.3, -0.9])
    for roughness in (0, 0.3):
        seen = run(lights.plain(4, lights.RECT, center=(-2, 0, 0.5), u=(0, 1, 0), v=(0, 0, 1), roughness=roughness,
                                view=lights.direction(cosines, 0.0)))[:, 0]
        assert 0.2 < seen[0] <= 1.001
        np.testing.assert_allclose(seen, seen[0], rtol=1e-4)


def test_atlas_tiles_do_not_bleed(run):
    """At the first and last rows, where a mirror's tiny entries lie beside the next tile's ones."""
    views = lights.direction(np.array([0, 1e-4, 0.9999, 1]), 0.0)
    cases = np.concatenate([
        facing(lights.unit(views * (-1, 1, 1) + (0, 0, 0.01)), 0.05, lights.RECT, view=views, roughness=roughness)
        for roughness in (0, 0.05, 0.5, 1)])
    np.testing.assert_allclose(run(cases, "--size", "15", "--binding", "atlas"), run(cases, "--size", "15"), atol=0.01)


def test_anisotropy_stretches_the_highlight_either_way(run):
    directions = lights.unit(np.array([(0.6, 0, 1), (0, 0.6, 1)]))
    along_x, along_y = (run(facing(directions, 0.1, lights.SPHERE, view=(0, 0, 1), roughness=roughness),
                            *ANISOTROPIC)[:, 0] for roughness in ((0.7, 0.3), (0.3, 0.7)))
    assert along_x[0] > 20 * along_x[1]
    np.testing.assert_allclose(along_y, along_x[::-1], rtol=0.01)


def test_anisotropy_has_no_seam(run):
    """Steps across each quadrant's border, and across equal roughness, under a light in any place."""
    step, random, count = 1e-4, np.random.default_rng(6), 512
    base = lights.seeded(count, lights.RECT, seed=6, roughness=(0.2, 1))
    places = lights.direction(random.uniform(0.1, 1, count), random.uniform(-np.pi, np.pi, count))
    cos_theta, azimuth = random.uniform(0.05, 0.99, count), random.uniform(-np.pi, np.pi, count)
    sides = []
    for sign, border in itertools.product((-1, 1), range(5)):
        across_quadrants = border < 4
        view = lights.direction(cos_theta, border * np.pi / 2 + sign * step if across_quadrants else azimuth)
        roughness = base["roughness"] if across_quadrants else base["roughness"][:, :1] + (sign * step, 0)
        sides.append(facing(places, 0.4, lights.RECT, view=view, roughness=roughness))
    before, after = run(np.concatenate(sides), *ANISOTROPIC)[:, 0].reshape(2, -1)
    assert before.mean() > 0.01
    steps = np.abs(after - before).reshape(5, -1).max(axis=1)
    assert np.all(steps < 1e-3), f"at azimuths of 0, 90, 180 and 270 degrees, and at equal roughness: {steps}"


def test_the_host_keeps_its_mediump(shade, table):
    """Every `gles` run is in such a host. This shows that it has 16 bits, and still has them after our code."""
    program = (table() / "ltc.glsl").read_text() + """
uniform highp sampler2D cases;
out highp vec4 result;
void main() {
    highp float given = texelFetch(cases, ivec2(0), 0).x;
    float hosts = given;
    result = vec4(3.0 * hosts + 1.0, ltc_square(vec3(given, 0.0, 0.0), 0.0), 0.0, 0.0);
}"""
    hosts, ours, _ = shade.run("gles", program, {}, np.full((1, 1, 4), 1.0001, np.float32))[0]
    assert hosts == 4 and ours == pytest.approx(1.0002)
