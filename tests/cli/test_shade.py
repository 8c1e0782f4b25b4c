"""ltcfit shade."""
import numpy as np
import pytest

POINT = ("--roughness", 0.5, "--cos-theta", 0.8)
SQUARE = "-1,-1,1 1,-1,1 1,1,1 -1,1,1"

# Roughness, cos theta, centre, half-edges, then the integrals of GGX and of cosine / pi by quadrature.
RECTANGLES = [
    (0.5, 1, (0, 0, 1), (1, 0, 0), (0, 1, 0), 0.756757, 0.554126),
    (0.3, 0.5, (-4, 0, 2.5), (0, 1, 0), (0, 0, 1), 0.676240, 0.023983),
    (0.5, 0.15, (-10, 0, 2), (0, 2, 0), (0, 0, 1.8), 0.197218, 0.007814),
    (0.7, 0.3, (-3, 0, 0.5), (0, 1, 0), (0, 0, 1.5), 0.124214, 0.030761),
]


def listed(points):
    return " ".join(",".join(f"{x:.9g}" for x in point) for point in points)


def integrate(lobe, center, u, v):
    """The lobe's density over a rectangle, by the midpoint rule."""
    steps = (np.arange(600) + 0.5) / 300 - 1
    points = center + np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2) @ np.array([u, v])
    w = np.reshape(lobe["w"], (3, 3))
    mapped = points @ w.T
    density = np.maximum(mapped[:, 2], 0) / np.pi / np.sum(mapped ** 2, 1) ** 2
    return lobe["magnitude"] * abs(np.linalg.det(w @ np.transpose([center, u, v]))) * density.sum() / 300 ** 2


def circle(count):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return listed(np.stack([np.cos(angles), np.sin(angles), np.ones(count)], 1))


@pytest.mark.parametrize("roughness, cos_theta, center, u, v, ggx, lambert", RECTANGLES)
def test_rectangles_match_quadrature(ltcfit, fitted, roughness, cos_theta, center, u, v, ggx, lambert):
    corners = np.add(center, np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ np.array([u, v]))
    for light in (("--polygon", listed(corners)), ("--polygon", listed(corners[::-1])),
                  ("--rect", listed([center, u, v]))):
        found = ltcfit.json("shade", fitted("--f0", 1), "--shader", "stock", "--roughness", roughness,
                            "--cos-theta", cos_theta, *light)
        assert found["truth"] == pytest.approx(ggx, abs=5e-5)
        assert found["lambert"] == pytest.approx(lambert, abs=1e-6)
        assert found["ltc"] == pytest.approx(ggx, abs=0.05)
        assert found["ltc"] == pytest.approx(integrate(found["lobes"][0], center, u, v), abs=1e-4)


@pytest.mark.parametrize("light", [
    ("--disk", "-1,0,1.5 1,0,0 0,0.5,0.5"),
    ("--sphere", "-1,0,1.5", "--radius", 0.8),
    ("--tube", "-1,-1,1.5 -1,2,1.5", "--radius", 0.5),
    ("--polygon", "-2,-1,1 0,-1,1 -1,0,1 0,1,1 -2,1,1"),
])
def test_every_shape_is_near_its_truth(ltcfit, fitted, light):
    found = ltcfit.json("shade", fitted(), *POINT, *light)
    assert found["truth"] > 0.1 and found["ltc"] == pytest.approx(found["truth"], rel=0.06)
    found = ltcfit.json("shade", fitted(), *POINT, *light, "--shader", "stock")
    assert found["ltc"] == pytest.approx(sum(lobe["magnitude"] * lobe["form_factor"] for lobe in found["lobes"]))


def test_every_model_is_near_its_truth(ltcfit, fitted):
    names = [line.split()[0] for line in ltcfit("list", "brdfs").stdout.splitlines()]
    assert len(names) > 10
    for name in names:
        height = -1 if "transmit" in name else 1
        found = ltcfit.json("shade", fitted("--brdf", name, "--size", 6 if "aniso" in name else 16), *POINT,
                            "--rect", f"0,0,{height} 8,0,0 0,8,0")
        assert found["truth"] > 0.01 and found["ltc"] == pytest.approx(found["truth"], rel=0.15), name


@pytest.mark.parametrize("azimuth", [30, 120, 200, -60])
@pytest.mark.parametrize("roughness", [(0.7, 0.4), (0.4, 0.7)])
def test_anisotropy_in_every_quadrant(ltcfit, fitted, roughness, azimuth):
    angle = np.radians(azimuth + 200)
    found = ltcfit.json("shade", fitted("--brdf", "ggx-aniso", "--size", 6), "--roughness", roughness[0],
                        "--roughness-y", roughness[1], "--cos-theta", 0.7, "--azimuth", azimuth,
                        "--sphere", listed([(np.cos(angle), np.sin(angle), 1)]), "--radius", 0.7)
    assert found["ltc"] == pytest.approx(found["truth"], rel=0.12)


def test_an_isotropic_table_turns_with_the_view(ltcfit, fitted):
    straight = ltcfit.json("shade", fitted(), *POINT, "--sphere", "-1,0.3,1", "--radius", 0.5)
    turned = ltcfit.json("shade", fitted(), *POINT, "--azimuth", 90, "--sphere", "-0.3,-1,1", "--radius", 0.5)
    assert [turned["ltc"], turned["truth"]] == pytest.approx([straight["ltc"], straight["truth"]], rel=1e-4)


def test_an_isotropic_brdf_turns_with_the_view_of_a_four_axis_table(ltcfit, fitted):
    words = (*POINT, "--azimuth", 90, "--sphere", "-0.3,-1,1", "--radius", 0.5)
    found = ltcfit.json("shade", fitted("--brdf", "ggx-aniso", "--size", 6), "--brdf", "ggx", *words)
    assert found["truth"] == ltcfit.json("shade", fitted(), *words)["truth"]
    assert found["ltc"] == pytest.approx(found["truth"], rel=0.12)


def test_a_table_of_matrices_alone_gets_the_true_magnitude(ltcfit, fitted):
    words = ("--roughness", 0.9, "--cos-theta", 0.9, "--polygon", SQUARE)
    bare, whole = (ltcfit.json("shade", table, *words, "--shader", "stock")
                   for table in (fitted("--second", "none"), fitted()))
    assert bare["ltc"] == pytest.approx(whole["ltc"], rel=0.005)
    assert bare["lobes"][0]["magnitude"] == pytest.approx(whole["lobes"][0]["magnitude"], rel=0.005)
    assert "holds no magnitude" in ltcfit("shade", fitted("--second", "none"), *words).stdout


def test_a_small_light_on_a_dielectric_is_dimmed_by_schlicks_formula(ltcfit, fitted):
    words = ("shade", fitted(), "--roughness", 0.6, "--cos-theta", 0.2, "--sphere", "-10,0,2", "--radius", 0.05)
    halfway = np.add([np.sqrt(0.96), 0, 0.2], np.divide([-10, 0, 2], np.sqrt(104)))
    reflectance = 0.04 + 0.96 * (1 - np.linalg.norm(halfway) / 2) ** 5
    metal, dielectric = ltcfit.json(*words), ltcfit.json(*words, "--f0", 0.04)
    assert dielectric["truth"] == pytest.approx(reflectance * metal["truth"], rel=1e-3)
    stock = ltcfit.json(*words, "--f0", 0.04, "--shader", "stock")
    lobe, = stock["lobes"]
    assert stock["ltc"] == pytest.approx((0.04 * lobe["magnitude"] + 0.96 * lobe["fresnel"]) * lobe["form_factor"])
    assert stock["shader"] == "stock" and stock["ltc"] < 0.5 * stock["truth"]


def test_a_model_with_no_fresnel_term_refuses_a_reflectance(ltcfit, fitted):
    table = fitted("--brdf", "charlie", "--size", 16)
    assert "no Fresnel term" in ltcfit("shade", table, *POINT, "--polygon", SQUARE, "--f0", 0.04, status=2).stderr


def test_a_point_on_a_sphere_is_inside_it(ltcfit, fitted):
    found = ltcfit.json("shade", fitted(), *POINT, "--sphere", "0,0,1", "--radius", 1)
    assert found["ltc"] == found["truth"] == found["lambert"] == 0


def test_sides_caps_and_horizons(ltcfit, fitted):
    def shade(*words):
        return ltcfit.json("shade", fitted(), "--roughness", 0.6, "--cos-theta", 0.1, *words)

    def value(*words):
        return shade(*words)["ltc"]

    assert value("--polygon", SQUARE, "--one-sided") == 0 < value("--polygon", SQUARE)
    end_on = ("--tube", "0,0,1 0,0,2", "--radius", 0.5)
    assert value(*end_on, "--no-caps") == 0 < value(*end_on)
    below = ("--sphere", "-1,0,-0.3", "--radius", 0.29)
    cut, whole = (shade(*below, *words)["lobes"][0]["form_factor"] for words in ((), ("--ignore-surface",)))
    assert value(*below) == cut == 0 < whole
    assert len({value("--polygon", SQUARE, "--shader", "stock", "--horizon", method)
                for method in ("clip", "sphere", "ratio")}) == 3


@pytest.mark.parametrize("spelling", [
    "(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)", "-1 -1 1; 1 -1 1; 1 1 1; -1 1 1",
    "-1,-1,1\r\n1,-1,1\r\n1,1,1\r\n-1,1,1\r\n", SQUARE + " -1,-1,1"])
def test_points_may_be_spelt_in_other_ways(ltcfit, fitted, spelling):
    assert ltcfit.json("shade", fitted(), *POINT, "--polygon", spelling)["lambert"] == pytest.approx(0.554126, abs=1e-6)


@pytest.mark.parametrize("outline, share", [
    ("-1,-1,1 0,0,1 1,-1,1 1,1,1 0,0,1 -1,1,1", 1 / 2), ("-1,-1,1 1,-1,1 1,1,1 0,0,1 1,1,1 -1,1,1", 1)])
def test_a_polygon_may_touch_itself(ltcfit, fitted, outline, share):
    found = ltcfit.json("shade", fitted(), *POINT, "--polygon", outline)
    assert found["lambert"] == pytest.approx(share * 0.554126, abs=1e-6)


@pytest.mark.parametrize("shader", [(), ("--brdf-samples", 1), ("--shader", "stock")])
@pytest.mark.parametrize("roughness, cos_theta", [(0.1, 0.001), (0.2, 0.02)])
def test_a_light_behind_a_grazing_view_does_not_glow(ltcfit, fitted, shader, roughness, cos_theta):
    found = ltcfit.json("shade", fitted(), *shader, "--roughness", roughness, "--cos-theta", cos_theta,
                        "--rect", "6,0,1.5 0,3,0 0,0,-1.5")
    assert found["ltc"] == pytest.approx(found["truth"], abs=0.005)


@pytest.mark.parametrize("cos_theta", [0, 0.0007, 0.003])
def test_a_mirror_that_is_seen_edge_on_keeps_its_highlight(ltcfit, fitted, cos_theta):
    found = ltcfit.json("shade", fitted(), "--roughness", 0, "--cos-theta", cos_theta, "--rect", "-4,0,0 0,1,0 0,0,0.4")
    assert found["ltc"] == pytest.approx(found["truth"], rel=0.08)


@pytest.mark.parametrize("away", [0.15, 0.25, 0.5, 1, 3])
def test_an_upright_tube_has_no_ring(ltcfit, fitted, away):
    """The view factor from the floor to a cylinder that stands on it, by quadrature over the side that shows."""
    radius, height = 0.1, 1.5
    steps = (np.arange(1000) + 0.5) / 1000
    angle, z = np.meshgrid(np.arccos(radius / away) * steps, height * steps)
    squares = away ** 2 + radius ** 2 - 2 * away * radius * np.cos(angle) + z ** 2
    area = 2 * np.arccos(radius / away) * radius * height
    exact = area * np.mean(z * (away * np.cos(angle) - radius) / squares ** 2) / np.pi
    found = ltcfit.json("shade", fitted(), *POINT, "--tube", f"{away},0,0 {away},0,{height}", "--radius", radius)
    assert found["lambert"] == pytest.approx(exact, rel=0.02)


def test_the_most_vertices_allowed(ltcfit, fitted):
    """The shader adds the edges in floats, and 4096 roundings of 2^-25 come to about 2^-19."""
    found = ltcfit.json("shade", fitted(), *POINT, "--polygon", circle(4096))
    assert found["lambert"] == pytest.approx(0.5, abs=2 ** -19)


@pytest.mark.parametrize("words, cause", [
    ((), "give one light"),
    (("--polygon", SQUARE, "--sphere", "0,0,1"), "give one light"),
    (("--polygon", "0,0,1 1,0,1"), "3 to 4096 vertices"),
    (("--polygon", "0,0 1,0 1,1"), "point 1 of --polygon, at '0,0'"),
    (("--polygon", "0,0,1 1,0,1 1,nan,1"), "point 3"),
    (("--polygon", "0,0,1 1,0,1 0,1,1 1,1,1"), "cross"),
    (("--polygon", "0,0,1 1,0,1 1,1,2 0,1,1"), "not flat"),
    (("--polygon", "-1,-1,1 0,0,1 1,1,1 1,-1,1 -1,1,1"), "crosses"),
    (("--polygon", "-1,-1,1 0,0,1 1,1,1 1,-1,1 0,0,1 -1,1,1"), "crosses"),
    (("--polygon", f"{SQUARE} {SQUARE}"), "covers itself"),
    (("--polygon", "0,0,1 " * 4097), "more than 4096"),
    (("--rect", SQUARE), "takes 3 points, not 4"),
    (("--sphere", "0,0,1"), "--radius"),
    (("--polygon", SQUARE, "--radius", 1), "--radius applies only"),
    (("--polygon", SQUARE, "--roughness-y", 0.1), "anisotropic"),
], ids=range(15))
def test_a_wrong_call_names_its_cause(ltcfit, fitted, words, cause):
    message = ltcfit("shade", fitted(), *POINT, *words, status=2).stderr
    assert cause in message and message.count("\n") == 1


def test_text_shows_the_same_numbers(ltcfit, fitted):
    words = ("shade", fitted(), *POINT, "--polygon", SQUARE)
    found, text = ltcfit.json(*words), ltcfit(*words).stdout
    assert all(f"{found[name]:.6g}" in text for name in ("ltc", "truth", "lambert"))
