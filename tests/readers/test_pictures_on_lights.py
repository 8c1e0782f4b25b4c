"""Pictures that oiiotool saves, on a light and as a texture that other programs open."""
import numpy as np
import pytest

# Left to right: red, green. Below them: blue, and half-transparent sRGB grey.
QUARTERS = ["--pattern", "constant:color=1,0,0,1", "12x6", 4, "--fill:color=0,1,0,1", "6x3+6+0",
            "--fill:color=0,0,1,1", "6x3+0+3", "--fill:color=0.25,0.25,0.25,0.5", "6x3+6+3"]
GREY = {"png": 0.5 * ((0.5 + 0.055) / 1.055) ** 2.4, "exr": 0.25}


def levels_of(node, path, dtype="<f2"):
    return [np.frombuffer(bytes.fromhex(level["hex"]), dtype).reshape(-1, 4).astype(float)
            for level in node("read-ktx2.js", path)["levels"]]


@pytest.mark.parametrize("kind, depth", [("png", "uint8"), ("png", "uint16"), ("exr", "half")])
def test_a_pyramid_is_linear_and_keeps_its_mean(ltcfit, run, node, saved, tmp_path, kind, depth):
    picture = saved(f"picture.{kind}", *QUARTERS, "-d", depth)
    ltcfit("pyramid", picture, "-o", tmp_path / "light.ktx2")
    levels = levels_of(node, tmp_path / "light.ktx2")
    assert [len(level) for level in levels] == [12 * 6, 6 * 3, 3 * 1, 1]
    corners = levels[0][[0, 11, 60, 71]]
    assert corners == pytest.approx(np.c_[np.r_[np.eye(3), [[GREY[kind]] * 3]], np.ones(4)], abs=0.003)
    for level in levels:
        assert level.mean(0) == pytest.approx(levels[0].mean(0), abs=0.001)
    ltcfit("pyramid", picture, "-o", tmp_path / "light.dds")
    facts = run("nvddsinfo", tmp_path / "light.dds").decode(errors="replace")
    assert "Mipmap count: 4" in facts and "DDSCAPS_MIPMAP" in facts and "DDSD_MIPMAPCOUNT" in facts
    assert np.array_equal(np.fromfile(tmp_path / "light.dds", "<f2", offset=128), np.concatenate(levels).ravel())


def test_grey_is_white_light_and_floats_hold_what_halves_cannot(ltcfit, node, saved, tmp_path):
    picture = saved("bright.exr", "--pattern", "constant:color=100000", "2x1", 1, "-d", "float")
    ltcfit("pyramid", picture, "-o", tmp_path / "light.ktx2", status=2)
    ltcfit("pyramid", picture, "--encoding", "float", "-o", tmp_path / "light.ktx2")
    assert levels_of(node, tmp_path / "light.ktx2", "<f4")[1][0] == pytest.approx([1e5, 1e5, 1e5, 1])


def test_a_wrong_call_is_refused(ltcfit, fitted, saved, tmp_path):
    picture = saved("picture.png", *QUARTERS)
    assert ".ktx2 or .dds" in ltcfit("pyramid", picture, "-o", picture, status=2).stderr
    assert "own picture" in ltcfit("render", fitted(), "--picture", picture, "-o", picture, status=2).stderr
    ltcfit("render", fitted(), "--picture", picture, "--light", "disk", "-o", tmp_path / "a.png", status=2)


@pytest.mark.parametrize("center, colour", [("0.5,0.5,1", [1, 0, 0]), ("-0.5,0.5,1", [0, 1, 0]),
                                            ("0.5,-0.5,1", [0, 0, 1])])
def test_a_picture_reads_the_right_way_round_from_its_lit_side(ltcfit, fitted, saved, center, colour):
    """Looking up along +z with +x to the right, the top is at -y."""
    found = ltcfit.json("shade", fitted(), "--roughness", 0.05, "--cos-theta", 1, "--rect", f"{center} 1,0,0 0,-1,0",
                        "--one-sided", "--picture", saved("picture.exr", *QUARTERS))
    assert found["ltc_rgb"] == pytest.approx(colour, abs=0.002) == found["truth_rgb"]


@pytest.mark.parametrize("aside", [0, 0.1, 0.2, 0.3])
def test_a_dot_is_not_flattened(ltcfit, fitted, saved, aside):
    dot = saved("dot.exr", "--create", "128x128", 3, "--fill:color=1,1,1", "18x18+55+55")
    found = ltcfit.json("shade", fitted(), "--roughness", 0.3, "--cos-theta", 0.7, "--rect",
                        f"-1.02,{aside},1 1,0,0 0,-1,0", "--picture", dot)
    assert found["ltc"] == pytest.approx(found["truth"], rel=0.2)


def test_a_render_shows_the_picture_upright(ltcfit, fitted, run, saved, tmp_path):
    ltcfit("render", fitted(), "--picture", saved("picture.exr", *QUARTERS), "--scene", "grazing", "--size", "384x160",
           "--samples", 4, "-o", tmp_path / "render.png")
    run("oiiotool", tmp_path / "render.png", "--ch", "R,G,B", "-d", "uint8", "-o", tmp_path / "render.ppm")
    pixels = np.fromfile(tmp_path / "render.ppm", np.uint8)[-384 * 160 * 3:].reshape(160, 384, 3)[:, :128].astype(int)
    red, green, blue = (np.argwhere(2 * pixels[..., c] - pixels.sum(2) > 150)[0] for c in range(3))
    assert red[0] < blue[0] - 5 and red[1] < green[1] - 5
