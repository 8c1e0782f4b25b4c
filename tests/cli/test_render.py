"""ltcfit render."""
import re
import shutil
import struct

import numpy as np
import pytest

SMALL = ("--size", "240x160", "--samples", "256")
BARE_METAL = ("--shader", "stock", "--f0", "1")  # shows the lobes as they are


def difference(ltcfit, table, picture, *words):
    return float(re.search(r"by ([\d.]+)%", ltcfit("render", table, *SMALL, *words, "-o", picture).stdout)[1])


def read_hdr(path):
    """Radiance's run-length coded RGBE, as [row][column][channel]."""
    _, height, width, body = re.split(rb"\n\n-Y (\d+) \+X (\d+)\n", path.read_bytes(), maxsplit=1)
    rows, at = [], 0
    for _ in range(int(height)):
        row, at = b"", at + 4
        while len(row) < 4 * int(width):
            count = body[at]
            row += body[at + 1:at + 2] * (count - 128) if count > 128 else body[at + 1:at + 1 + count]
            at += 2 if count > 128 else 1 + count
        rows.append(np.frombuffer(row, np.uint8).reshape(4, -1).T)
    rgbe = np.array(rows, float)
    return rgbe[..., :3] * 2 ** (rgbe[..., 3:] - 136)


@pytest.mark.parametrize("light, most", [("rect", 8), ("disk", 8), ("ellipse", 8), ("polygon", 8), ("sphere", 8),
                                         ("tube", 10), ("textured", 8)])
def test_each_light_is_close_to_the_truth(ltcfit, fitted, tmp_path, light, most):
    assert 0.1 < difference(ltcfit, fitted(), tmp_path / "a.png", "--light", light) < most
    assert struct.unpack(">4s12xII", (tmp_path / "a.png").read_bytes()[:24]) == (b"\x89PNG", 240, 160)


def test_the_third_view_is_the_first_less_the_second(ltcfit, fitted, tmp_path):
    ltcfit("render", fitted("--brdf", "beckmann", "--size", "16"), "--brdf", "ggx", *SMALL, *BARE_METAL,
           "-o", tmp_path / "a.HDR")
    picture = read_hdr(tmp_path / "a.HDR")
    ltc, truth, signed = (picture[20:125, left:left + 76] for left in (3, 82, 161))
    assert truth.max() >= 2  # the lamp, which is not tone-mapped
    excess, warmth = (ltc - truth) @ [0.2126, 0.7152, 0.0722], signed[..., 0] - signed[..., 2]
    assert (excess > 0.04).sum() > 50 and (warmth[excess > 0.04] > 0).all()
    assert (excess < -0.04).sum() > 5 and (warmth[excess < -0.04] < 0).all()


@pytest.mark.parametrize("words, most", [(("--brdf", "ggx-transmit", "--size", "16"), 15),
                                         (("--brdf", "disney-diffuse", "--size", "16"), 15),
                                         (("--brdf", "ggx-aniso", "--size", "4"), 35)])
def test_other_models(ltcfit, fitted, tmp_path, words, most):
    assert 0.1 < difference(ltcfit, fitted(*words), tmp_path / "a.png") < most


def test_two_lobes_are_closer_than_one(ltcfit, fitted, tmp_path):
    tables = (fitted("--lobes", lobes, "--size", "16", "--f0", "1") for lobes in "12")
    one, two = (difference(ltcfit, table, tmp_path / "a.png", *BARE_METAL) for table in tables)
    assert two < 0.85 * one


def test_the_reference_is_farther_from_the_truth(ltcfit, fitted, peers, tmp_path):
    ours, theirs = (difference(ltcfit, table, tmp_path / "a.png") for table in (fitted(), peers / "bevy"))
    assert ours < theirs


@pytest.mark.parametrize("light", ["rect", "disk", "sphere", "tube", "polygon"])
@pytest.mark.slow
def test_shadows_converge_to_the_shadowed_truth(ltcfit, fitted, tmp_path, light):
    one, few, many = (difference(ltcfit, fitted(), tmp_path / "a.png", "--light", light, "--shadows", rays)
                      for rays in (1, 8, 128))
    assert one > 1.5 * many and few > many and many < 3


def test_the_balls_shade_the_floor_and_not_the_lamp(ltcfit, fitted, tmp_path):
    pictures = []
    for name, words in (("open.hdr", ()), ("shadowed.hdr", ("--shadows", 16))):
        ltcfit("render", fitted(), *SMALL, *words, "-o", tmp_path / name)
        pictures.append(read_hdr(tmp_path / name)[20:125, 82:158, 1])
    lit, shadowed = pictures
    floor = np.s_[70:, :]
    assert (shadowed[floor] < 0.5 * lit[floor]).sum() > 50
    assert np.array_equal(lit[:30], shadowed[:30])


def test_bytes_do_not_depend_on_threads_or_instructions(ltcfit, fitted, tmp_path):
    ltcfit("render", fitted(), *SMALL, "-o", tmp_path / "a.png", "--threads", 1, "--isa", "baseline")
    ltcfit("render", fitted(), *SMALL, "-o", tmp_path / "b.png", "--threads", 3)
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


@pytest.mark.parametrize("words, named", [
    (("-o", "a.jpg"), ".png or .hdr"), (("-o", "a.png", "--size", "9x9"), "--size"),
    (("-o", "a.png", "--light", "cone"), "tube"), ((), "--output"),
    (("-o", "a.png", "--shadows", "4", "--scene", "strip"), "nothing casts")])
def test_wrong_calls(ltcfit, fitted, tmp_path, words, named):
    assert named in ltcfit("render", fitted(), *words, status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


def test_never_writes_over_the_table(ltcfit, fitted, tmp_path):
    table = shutil.copytree(fitted("--format", "png", "--size", "16"), tmp_path / "table")
    before = (table / "ltc_1.png").read_bytes()
    assert "never written over" in ltcfit("render", table, "-o", table / ".." / "table" / "ltc_1.png", status=2).stderr
    assert (table / "ltc_1.png").read_bytes() == before
