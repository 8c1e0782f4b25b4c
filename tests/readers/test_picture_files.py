"""Each kind of picture, as oiiotool saves it or as its standard describes it, gives the light that it stands for."""
import struct
import zlib

import numpy as np
import pytest

pytestmark = pytest.mark.sanitized

# Left to right: red, green. Below them: blue, grey.
COLOURS = np.array([[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [0.5, 0.5, 0.5]]])
QUARTERS = ["--pattern", "constant:color=1,0,0", "64x32", 3, "--fill:color=0,1,0", "32x16+32+0",
            "--fill:color=0,0,1", "32x16+0+16", "--fill:color=0.5,0.5,0.5", "32x16+32+16"]
# Linear RGB in other primaries, to sRGB's: from ITU-R BT.2407, CSS Color 4 and the ACES transforms.
FROM_2020 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
FROM_P3 = np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]])
FROM_ACESCG = np.array([[1.7051, -0.6218, -0.0833], [-0.1303, 1.1408, -0.0105], [-0.0240, -0.1290, 1.1530]])
SAMPLE = np.array([0.6, 0.4, 0.8])


def from_srgb(x):
    return np.where(x <= 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4)


def png(width, height, rows, depth=16, **chunks):
    chunks = {"IHDR": struct.pack(">2I5B", width, height, depth, 2, 0, 0, 0), **chunks,
              "IDAT": zlib.compress(rows, 1), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name.encode() + data + struct.pack(">I", zlib.crc32(name.encode() + data))
        for name, data in chunks.items())


def fixed(*values):
    return b"".join(struct.pack(">i", round(65536 * value)) for value in values)


def profile(curve):
    """An ICC profile with the colorants of Display P3."""
    tags = {b"rXYZ": (0.5151, 0.2412, -0.0011), b"gXYZ": (0.2920, 0.6922, 0.0419), b"bXYZ": (0.1571, 0.0666, 0.7841)}
    tags = {name: b"XYZ \0\0\0\0" + fixed(*xyz) for name, xyz in tags.items()}
    tags.update({name: curve for name in (b"rTRC", b"gTRC", b"bTRC")})
    index, data = struct.pack(">I", len(tags)), b""
    for name, tag in tags.items():
        index += name + struct.pack(">2I", 204 + len(data), len(tag))
        data += tag + bytes(-len(tag) % 4)
    head = struct.pack(">I4xI", 204 + len(data), 0x04000000) + b"mntrRGB XYZ " + bytes(12) + b"acsp" + bytes(28)
    return (head + fixed(0.9642, 1, 0.8249)).ljust(128, b"\0") + index + data


SRGB_CURVE = b"para\0\0\0\0\0\3\0\0" + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
LINEAR = struct.pack(">I", 100000)


def iccp(curve):
    return b"name\0\0" + zlib.compress(profile(curve), 0)


@pytest.fixture
def read(ltcfit, tmp_path):
    """A picture's texels as a light shows them. Any warning must hold `warning`."""
    def texels(picture, warning=None):
        if isinstance(picture, bytes):
            (tmp_path / "picture").write_bytes(picture)
            picture = tmp_path / "picture"
        said = ltcfit("pyramid", picture, "--encoding", "float", "-o", tmp_path / "light.dds", "--force").stderr
        assert warning in said if warning else not said
        height, width = np.fromfile(tmp_path / "light.dds", "<u4", 2, offset=12)
        rgba = np.fromfile(tmp_path / "light.dds", "<f4", 4 * width * height, offset=128)
        return rgba.reshape(height, width, 4)[..., :3]

    return texels


def quarters(texels):
    height, width = texels.shape[:2]
    return texels[height // 4::height // 2, width // 4::width // 2]


@pytest.mark.parametrize("chunks, expected", [
    ({}, from_srgb(SAMPLE)),
    ({"gAMA": LINEAR}, SAMPLE),
    ({"gAMA": struct.pack(">I", 55556)}, SAMPLE ** 1.8),
    ({"gAMA": struct.pack(">I", 45455)}, from_srgb(SAMPLE)),
    ({"gAMA": LINEAR, "cHRM": struct.pack(">8I", 31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600)},
     FROM_2020 @ SAMPLE),
    ({"cICP": bytes([1, 8, 0, 1]), "sRGB": b"\0"}, SAMPLE),
    ({"cICP": bytes([12, 13, 0, 1])}, FROM_P3 @ from_srgb(SAMPLE)),
    ({"cICP": bytes([1, 16, 0, 1])}, np.array([244.0, 32.45, 1555.2]) / 203),
    ({"iCCP": iccp(SRGB_CURVE)}, FROM_P3 @ from_srgb(SAMPLE)),
    ({"iCCP": iccp(b"curv" + bytes(8))}, FROM_P3 @ SAMPLE),
    ({"iCCP": iccp(b"curv" + struct.pack(">4xIH", 1, 512))}, FROM_P3 @ SAMPLE ** 2),
    ({"iCCP": iccp(b"curv" + struct.pack(">4xI3H", 3, 0, 13107, 65535))}, FROM_P3 @ [0.36, 0.16, 0.68])])
def test_a_png_has_the_colours_that_it_states(read, chunks, expected):
    picture = png(1, 1, b"\0" + np.rint(65535 * SAMPLE).astype(">u2").tobytes(), **chunks)
    assert read(picture)[0, 0] == pytest.approx(expected, rel=0.001, abs=0.0005)


def test_a_profile_that_is_not_applied_is_named(read):
    picture = png(1, 1, b"\0\x99\x66\xcc", 8, iCCP=iccp(b"para\0\0\0\0\0\4\0\0" + fixed(*[1] * 7)))
    assert read(picture, "taken as sRGB")[0, 0] == pytest.approx(from_srgb(SAMPLE), abs=1e-6)


@pytest.mark.parametrize("name, words, expected", [
    ("a.jpg", [], from_srgb(COLOURS)), ("a.jpg", ["--attrib", "jpeg:progressive", 1], from_srgb(COLOURS)),
    ("a.bmp", [], from_srgb(COLOURS)), ("a.hdr", ["--mulc", 4], 4 * COLOURS),
    *[("a.exr", ["-d", depth, "--compression", method, *tiles], COLOURS) for method in ("b44", "b44a", "dwaa", "dwab")
      for depth, tiles in (("half", []), ("float", ["--tile", 16, 16]))],
    ("a.exr", ["--ch", "R,G,B,A=1,Z=-7"], COLOURS),
    ("a.exr", ["--ch", "R,G,B,Z=9", "-d", "half", "-d", "Z=float", "--compression", "b44"], COLOURS),
    ("a.exr", ["--ch", "R,G,B", "-d", "half", "-d", "G=float", "--compression", "b44a"], COLOURS),
    ("a.exr", ["--ch", "Y=G,A=1"], COLOURS[..., [1, 1, 1]]),
    ("a.exr", ["--ch", "Y=G,A=1", "--compression", "dwaa"], COLOURS[..., [1, 1, 1]])])
def test_ordinary_pictures_are_read(read, saved, name, words, expected):
    assert quarters(read(saved(name, *QUARTERS, *words))) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("orientation, mirrored, quarter_turns", [
    (2, True, 0), (3, False, 2), (4, True, 2), (5, True, 1), (6, False, -1), (7, True, -1), (8, False, 1)])
def test_a_photograph_is_turned_upright(read, saved, orientation, mirrored, quarter_turns):
    stored = read(saved("a.jpg", *QUARTERS))
    upright = np.rot90(np.fliplr(stored) if mirrored else stored, quarter_turns)
    assert np.array_equal(read(saved("a.jpg", *QUARTERS, "--orientation", orientation)), upright)


def test_a_jpeg_has_the_colours_of_its_profile(read, saved):
    plain = saved("a.jpg", "--pattern", "constant:color=0.6,0.4,0.8", "8x8", 3).read_bytes()
    segment = b"ICC_PROFILE\0\1\1" + profile(SRGB_CURVE)
    tagged = plain[:2] + struct.pack(">2H", 0xffe2, 2 + len(segment)) + segment + plain[2:]
    assert read(tagged)[0, 0] == pytest.approx(FROM_P3 @ read(plain)[0, 0], abs=0.0005)


@pytest.mark.parametrize("method", ["zip", "dwaa"])
def test_an_exr_shows_its_display_window(read, saved, method):
    texels = read(saved("a.exr", *QUARTERS, "--origin", "-32+20", "--fullsize", "64x64+0+4", "--compression", method))
    assert texels.shape == (64, 64, 3)
    assert texels[[24, 40], 16] == pytest.approx(COLOURS[:, 1], abs=0.01)
    assert not texels[:16].any() and not texels[48:].any() and not texels[:, 32:].any()


def test_an_exr_has_its_own_primaries(read, saved):
    picture = saved("a.exr", "--pattern", "constant:color=0.6,0.4,0.8", "1x1", 3, "--attrib:type=float[8]",
                    "chromaticities", "0.713,0.293,0.165,0.830,0.128,0.044,0.32168,0.33767")
    assert read(picture)[0, 0] == pytest.approx(FROM_ACESCG @ SAMPLE, abs=0.001)


def test_a_chosen_layer_and_negative_texels_are_named(read, saved):
    layered = saved("layers.exr", *QUARTERS, "--ch", "Depth.Z=3,View.R=R,View.G=G,View.B=B")
    assert quarters(read(layered, "layer View is")) == pytest.approx(COLOURS)
    negative = saved("negative.exr", *QUARTERS, "--fill:color=1,-0.1,1", "1x1+0+0")
    assert read(negative, "1 of its texels had a negative value")[0, 0] == pytest.approx([1, 0, 1])


def test_a_cinema_frame_is_read(ltcfit, tmp_path):
    (tmp_path / "a.png").write_bytes(png(4096, 2160, bytes((3 * 4096 + 1) * 2160), 8))
    assert "4096 x 2160 texels, with 13" in ltcfit("pyramid", tmp_path / "a.png", "-o", tmp_path / "a.ktx2").stdout
    (tmp_path / "a.ktx2").unlink()


def test_a_refusal_names_the_picture_and_the_cause(ltcfit, saved, tmp_path):
    whole = {kind: saved(f"a.{kind}", *QUARTERS).read_bytes() for kind in ("png", "jpg", "bmp", "hdr", "exr")}
    codes = whole["jpg"].index(b"\xff\xc4") + 5
    for data, cause in [
            *[(data[:-20], "truncated") for data in whole.values()],
            (whole["jpg"][:codes] + b"\xff" * 16 + whole["jpg"][codes + 16:], "JPEG is damaged"),
            (saved("inf.exr", *QUARTERS, "--mulc", 1e6, "-d", "half").read_bytes(), "(0, 0) is not finite"),
            (png(8193, 1, b""), "8193 x 1 texels"), (png(8192, 8192, b""), "8192 x 8192 texels"),
            (png(1, 1, bytes(7), cICP=bytes([9, 18, 0, 1])), "cICP 9/18/0/1"),
            (b"GIF89a", "not a PNG, JPEG, EXR"), (b"", "not a PNG, JPEG, EXR")]:
        (tmp_path / "bad").write_bytes(data)
        said = ltcfit("pyramid", tmp_path / "bad", "-o", tmp_path / "a.dds", status=3).stderr
        assert cause in said and "table" not in said.split("bad: ")[1]
    assert not (tmp_path / "a.dds").exists()
