"""Tables with conventions of their own: stating them, being told them, and hearing of input that went unused."""
import shlex
import shutil
import struct
import subprocess

import numpy as np
import pytest
from stored_files import numbers

pytestmark = pytest.mark.sanitized

QUICK = ("--points", 64, "--samples", 256)
FLOATS = ("--size", "24x16", "--format", "npy", "--encoding", "float")


@pytest.fixture(scope="module")
def own(fitted):
    """The two textures of a table that is wider than it is high."""
    return [np.load(fitted(*FLOATS) / f"ltc_{n}.npy") for n in (1, 2)]


def saved(folder, *arrays, names="ab"):
    paths = [folder / f"{name}.npy" for name, _ in zip(names, arrays)]
    for path, array in zip(paths, arrays):
        np.save(path, np.ascontiguousarray(array, "<f4"))
    return paths


def assert_reads_as(ltcfit, scratch, own, *words):
    read = numbers(ltcfit, scratch / "read", *words, "--target", "reference", "--size", "24x16",
                   "--encoding", "float")
    assert np.allclose(read["ltc_1"], own[0], rtol=1e-3, atol=1e-4)
    assert np.allclose(read["ltc_2"][..., :2], own[1][..., :2], rtol=1e-3, atol=1e-4)


def advice(ltcfit, *words):
    """The options that `check` gives, as it fails a table."""
    detail = ltcfit.json("check", *words, *QUICK, status=1)["verdict"]["detail"]
    return shlex.split(detail[detail.index(": --") + 2:].rstrip("."))


def both(change):
    return lambda a, b: (change(a), change(b))


CONVENTIONS = {
    "--bottom-up": both(lambda t: t[::-1]),
    "--reverse width": both(lambda t: t[:, ::-1]),
    "--exchange-axes": both(lambda t: t.swapaxes(0, 1)),
    "--exchange-axes --bottom-up": both(lambda t: t.swapaxes(0, 1)[::-1]),
    "--reverse width --exchange-axes --bottom-up --transposed":
        lambda a, b: both(lambda t: t[::-1, ::-1].swapaxes(0, 1))(a[..., [0, 2, 1, 3]], b),
    "--mirrored": lambda a, b: (a * [1, -1, -1, 1], b),
    "--bottom-up --mirrored": lambda a, b: (a[::-1] * [1, -1, -1, 1], b[::-1]),
    "--planar": both(lambda t: t.transpose(2, 0, 1).reshape(t.shape)),
    "--from-unit yy --from-channels zz,xx,xz,zx": lambda a, b: (a[..., [3, 0, 2, 1]], b),
    "--magnitude-scale 0.31831": lambda a, b: (a, b * [np.pi, np.pi, 1, 1]),
    "--from-fresnel ratio": lambda a, b: (a, np.dstack([b[..., 0], b[..., 1] / b[..., 0]])),
    "--from-fresnel split": lambda a, b: (a, np.dstack([b[..., 0] - b[..., 1], b[..., 1]])),
}


@pytest.mark.parametrize("options", CONVENTIONS)
def test_check_names_the_options_and_convert_repairs_the_table_with_them(ltcfit, own, tmp_path, options):
    files = saved(tmp_path, *CONVENTIONS[options](*own))
    assert advice(ltcfit, *files) == options.split()
    ltcfit("check", *files, *QUICK, *options.split())
    assert_reads_as(ltcfit, tmp_path, own, *files, *options.split())


def test_a_table_sampled_at_texel_centres(ltcfit, fitted, tmp_path):
    """The odd texels of 65 lie at the centres of 32."""
    fine = fitted("--size", 65, "--format", "npy")
    files = saved(tmp_path, *(np.load(fine / f"ltc_{n}.npy")[1::2, 1::2] for n in (1, 2)))
    assert advice(ltcfit, *files) == ["--texel-centres"]
    ltcfit("check", *files, *QUICK, "--texel-centres")
    point = ("--roughness", 9.5 / 32, "--cos-theta", 1 - (20.5 / 32) ** 2, "--rect", "-1,0,1 1,0,0 0,1,0")
    ours, theirs = (ltcfit.json("shade", *words, *point) for words in ([*files, "--texel-centres"], [fine]))
    assert ours["lobes"][0]["magnitude"] == pytest.approx(theirs["lobes"][0]["magnitude"], rel=1e-5)
    ltcfit("convert", *files, "--texel-centres", "-o", tmp_path / "corners")
    ltcfit("check", tmp_path / "corners", *QUICK)


def test_three_planes_in_one_flat_array(ltcfit, fitted, tmp_path):
    texels = np.load(fitted("--target", "openpbr-fuzz", "--brdf", "charlie", "--format", "npy") / "ltc_1.npy")
    file, = saved(tmp_path, texels.transpose(2, 0, 1).ravel())
    assert advice(ltcfit, file, "--brdf", "charlie") == ["--planar"]
    assert np.array_equal(numbers(ltcfit, tmp_path / "read", file, "--brdf", "charlie", "--planar")["ltc_1"][..., :3],
                          texels)


def test_a_layer_is_picked_from_an_array_with_one_for_each_brdf(ltcfit, fitted, tmp_path):
    folder = fitted("--size", 16, "--brdf", "ggx,charlie,beckmann", "--second", "none")
    file = shutil.copy(folder / "ltc_1.dds", tmp_path / "all.dds")
    assert "--from-arrays all.dds:0" in ltcfit("check", file, status=3).stderr
    done = ltcfit("check", file, "--from-arrays", "all.dds:1", *QUICK)
    assert "BRDF    charlie" in done.stdout and "not used: all.dds:0, all.dds:2" in done.stderr


@pytest.mark.parametrize("name, brdf, closer", [
    ("ltc_beckmann_1", "beckmann", "ggx"), ("s_LtcCharlieData", "charlie", "ggx"), ("ltcGGX", "ggx", None),
    ("DISNEY_DIFFUSE", "disney-diffuse", "ggx"), ("forward", "ggx", None), ("warden", "ggx", None)])
def test_a_name_that_gives_the_brdf_is_believed(ltcfit, own, tmp_path, name, brdf, closer):
    (tmp_path / "t.js").write_text(f"{name} = {own[0].tolist()};\nb = {own[1].tolist()};\n")
    found = ltcfit.json("check", tmp_path / "t.js", *QUICK, status=1 if closer else 0)["brdf"]
    assert (found["name"], found["closer"]) == (brdf, closer)


@pytest.mark.parametrize("words", [(), ("--from", "reference")])
@pytest.mark.parametrize("channel, value", [(0, 1), (1, 0), (1, 1)])
def test_a_blank_channel_is_not_explained_away(ltcfit, own, tmp_path, channel, value, words):
    files = saved(tmp_path, own[0], np.where(np.arange(4) == channel, value, own[1]))
    result = ltcfit.json("check", *files, *words, *QUICK, status=1)
    assert result["brdf"]["name"] == "ggx" and result["mistakes"] == []
    assert result["metrics"]["fresnel" if channel else "albedo"] > 0.03


def test_a_blank_sphere_channel_fails_only_where_it_is_read_and_is_not_passed_on(ltcfit, fitted, tmp_path):
    a, b = (np.load(fitted("--format", "npy") / f"ltc_{n}.npy") for n in (1, 2))
    files = saved(tmp_path, a, b * [1, 1, 1, 0])
    ltcfit("check", *files, *QUICK)
    assert "sphere" in ltcfit.json("check", *files, "--from", "ogre", *QUICK, status=1)["failures"][0]
    assert np.allclose(numbers(ltcfit, tmp_path / "read", *files)["ltc_2"], b, atol=1e-3)


def test_numbers_that_the_layout_has_no_use_for_are_named(ltcfit, own, tmp_path):
    np.dstack([own[0], own[1][..., :2], own[1][..., :1]]).tofile(tmp_path / "t.bin")
    done = ltcfit("check", tmp_path / "t.bin", "--size", "24x16", *QUICK)
    assert "channels were not used: b of texture 2" in done.stderr


def test_advice_takes_in_the_options_that_were_given(ltcfit, own, tmp_path):
    files = saved(tmp_path, *(t.swapaxes(0, 1)[::-1] for t in own))
    assert advice(ltcfit, *files, "--exchange-axes", "--reverse", "width") == ["--exchange-axes", "--bottom-up"]


@pytest.mark.slow
def test_axes_that_no_engine_has(ltcfit, fitted, tmp_path):
    matrices = np.load(fitted("--axes", "alpha,cos-theta", "--format", "npy") / "ltc_1.npy")
    file, = saved(tmp_path, matrices[::-1, ::-1].swapaxes(0, 1))
    result = ltcfit.json("check", file, *QUICK, *advice(ltcfit, file))
    assert result["brdf"]["name"] == "ggx" and [a["kind"] for a in result["table"]["axes"]] == ["alpha", "cos-theta"]
    assert ltcfit.json("check", file, *QUICK, "--axes", "cos-theta,alpha", "--reverse", "width,height")["passed"]


@pytest.mark.parametrize("brdf, name, value", [("oren-nayar", "form", "classic"), ("ggx-transmit", "ior", 1.33),
                                               ("charlie", "visibility", "ashikhmin")])
def test_other_parameters_are_no_mistake(ltcfit, fitted, tmp_path, brdf, name, value):
    folder = fitted("--size", 32, "--format", "npy", "--brdf", brdf, "--param", f"{name}={value}")
    result = ltcfit.json("check", *saved(tmp_path, *(np.load(folder / f"ltc_{n}.npy") for n in (1, 2))), *QUICK)
    assert result["brdf"]["name"] == brdf and str(result["brdf"]["params"][name]) == str(value)


def test_shuffled_texels_get_no_mistake_and_no_advice(ltcfit, own, tmp_path):
    file, = saved(tmp_path, np.random.default_rng(1).permutation(own[0].reshape(-1, 4)).reshape(own[0].shape))
    result = ltcfit.json("check", file, *QUICK, status=1)
    assert result["mistakes"] == [] and any("do not resemble" in line for line in result["failures"])


def listed(values):
    return ", ".join(f"{value:.9g}" for value in np.ravel(values))


def whole(matrices):
    """W by columns."""
    xx, zx, xz, zz = matrices.reshape(-1, 4).T
    return np.stack([xx, 0 * xx, zx, 0 * xx, 1 + 0 * xx, 0 * xx, xz, 0 * xx, zz], -1)


@pytest.mark.parametrize("declaration, item, words", [
    ("float m[16][24][4]", "{}", ""), ("vec4 m[16][24]", "vec4({})", ""), ("float m[24 * 16 * 4]", "{}", ""),
    ("float m[16 * 24][4]", "{{{}}}", ""), ("#define W 24\nconst int H = 16;\nfloat m[H][W][4]", "{}", ""),
    ("double[,] m = new double[16 * 24, 9]", "{{{}}}", ""), ("mat3 m[16][24]", "mat3({})", ""),
    ("float m[]", "{}", "--size 24x16"), ("mat3 m[]", "mat3({})", "--size 24x16 --from reference")])
def test_a_shape_in_source_with_an_array_for_each_channel(ltcfit, own, tmp_path, declaration, item, words):
    texels = whole(own[0]) if "9]" in declaration or "mat3" in declaration else own[0].reshape(-1, 4)
    (tmp_path / "t.h").write_text(
        f"{declaration} = {{{', '.join(item.format(listed(texel)) for texel in texels)}}};\n"
        f"float fresnel[] = {{{listed(own[1][..., 1])}}};\nfloat amplitude[] = {{{listed(own[1][..., 0])}}};\n")
    assert_reads_as(ltcfit, tmp_path, own, tmp_path / "t.h", *words.replace("--size", "--from-size").split())


def test_whole_matrices_over_any_known_view_axis_pass(ltcfit, fitted, tmp_path):
    matrices = np.load(fitted("--axes", "roughness,theta", "--format", "npy") / "ltc_1.npy")
    for words in (), ("--from", "paper2016"):
        result = ltcfit.json("check", *saved(tmp_path, whole(matrices)), *QUICK, *words)
        assert result["table"]["axes"][1]["kind"] == "theta"


def test_raw_values_of_a_stated_size_and_encoding(ltcfit, own, tmp_path):
    own[0].tofile(tmp_path / "t.bin")
    assert "size must be stated" in ltcfit("check", tmp_path / "t.bin", status=3).stderr
    np.concatenate(own).tofile(tmp_path / "t.bin")
    assert_reads_as(ltcfit, tmp_path, own, tmp_path / "t.bin", "--from-size", "24x16", "--from-encoding", "float",
                    "--from-binding", "atlas")


def test_two_tables_together_are_refused_until_one_is_named(ltcfit, own, tmp_path):
    (tmp_path / "t.js").write_text("".join(f"{name} = {own[n].tolist()};\n" for name, n in zip("abcd", (0, 1, 0, 1))))
    assert "c holds the matrices of a second table" in ltcfit("check", tmp_path / "t.js", status=3).stderr
    assert "arrays were not used: a, b" in ltcfit("check", tmp_path / "t.js", "--arrays", "c,d", *QUICK).stderr
    assert "they hold a, b, c, d" in ltcfit("check", tmp_path / "t.js", "--arrays", "e", status=2).stderr


def test_files_and_arrays_that_were_not_used_are_named(ltcfit, fitted, tmp_path):
    folder = shutil.copytree(fitted("--size", 8), tmp_path / "table")
    assert ltcfit("check", folder, *QUICK).stderr == ""
    with open(folder / "ltc.h", "a") as header:
        header.write(f"float mine[] = {{{listed(range(64))}}};\n")
    assert "arrays were not used: mine" in ltcfit("check", folder / "ltc.h", *QUICK).stderr
    (folder / "ltc.json").unlink()
    assert f"files were not used: {folder / 'ltc.h'}" in ltcfit("check", folder, *QUICK).stderr


@pytest.mark.parametrize("name, change, status", [
    ("ltc_2.dds", None, 1), ("ltc.h", lambda data: data[:5000], 1), ("ltc.h", None, 0),
    ("ltc.h", lambda data: data.replace(b", ", b" ,  "), 0), ("ltc.glsl", lambda data: data + b"// mine", 0)])
def test_a_missing_or_changed_file_is_named_and_fails_if_it_spoils_a_table(ltcfit, fitted, tmp_path, name, change,
                                                                           status):
    path = shutil.copytree(fitted("--size", 8), tmp_path / "table") / name
    path.write_bytes(change(path.read_bytes())) if change else path.unlink()
    done = ltcfit("check", path.parent, *QUICK, status=status)
    assert str(path) in (done.stdout if status else done.stderr)


def test_exchanged_textures_fail(ltcfit, fitted, tmp_path):
    for n in 1, 2:
        shutil.copy(fitted("--size", 8) / f"ltc_{n}.dds", tmp_path / f"ltc_{3 - n}.dds")
    assert "the matrices are in" in ltcfit.json("check", tmp_path, "--from", "ogre", *QUICK, status=1)["failures"][0]


def test_a_manifest_is_not_believed_over_a_header(ltcfit, fitted, tmp_path):
    path = shutil.copytree(fitted("--size", 8), tmp_path / "table") / "ltc_2.dds"
    path.write_bytes(path.read_bytes()[:12] + struct.pack("<II", 4, 16) + path.read_bytes()[20:])
    assert "ltc_2.dds: its header gives another size" in ltcfit("check", path.parent, status=3).stderr


@pytest.mark.parametrize("flags, bits, masks, order", [(0x41, 32, (0xff0000, 0xff00, 0xff, 0xff000000), [2, 1, 0, 3]),
                                                       (0x20000, 8, (0xff, 0, 0, 0), [0])], ids=["bgra", "luminance"])
def test_magnitudes_in_an_eight_bit_dds(ltcfit, own, tmp_path, flags, bits, masks, order):
    codes = np.round(own[1].clip(0, 1) * 255).astype("u1")
    header = struct.pack("<7I44x8I20x", 124, 0x100f, 16, 24, 0, 1, 1, 32, flags, 0, bits, *masks)
    (tmp_path / "b.dds").write_bytes(b"DDS " + header + codes[..., order].tobytes())
    read = numbers(ltcfit, tmp_path / "read", *saved(tmp_path, own[0]), tmp_path / "b.dds")
    assert np.allclose(read["ltc_2"][..., 0], codes[..., 0] / 255)


@pytest.mark.parametrize("words, cause", [
    ("--size 5", "do not go with"), ("--axes roughness,alpha", "not as stated"), ("--reverse third", "no axis 3"),
    ("--magnitude-scale pi", "no magnitude channel"), ("--channels xx,xx,zz,zx", "two channels"),
    ("--second rg", "texture 2 has 0 channels"), ("--encoding half", "its encoding is float")])
def test_a_statement_that_the_files_contradict_is_refused(ltcfit, own, tmp_path, words, cause):
    done = subprocess.run([ltcfit.path, "check", *saved(tmp_path, own[0]), *words.split()], capture_output=True,
                          text=True)
    assert done.returncode in (2, 3) and cause in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.slow
def test_images_from_unity_are_the_reference_from_the_bottom_up(ltcfit, peers):
    assert advice(ltcfit, peers / "kanikama") == ["--bottom-up"]
    ours, theirs = (ltcfit.metrics(*words, *QUICK)
                    for words in ([peers / "kanikama", "--bottom-up", "--horizon", "sphere"],
                                  [peers / "reference", "--horizon", "sphere"]))
    assert all(ours[name] == pytest.approx(theirs[name], rel=0.02) for name in ("lobe", "light", "albedo", "fresnel"))


@pytest.mark.slow
def test_unitys_whole_matrices(ltcfit, peers):
    ggx, diffuse = (peers / "unity-volumetric" / f"AreaLightLUT.{name}.cs" for name in ("GGX", "DisneyDiffuse"))
    metrics = ltcfit.metrics(ggx, *QUICK)
    assert metrics["lobe"] < 0.16 and metrics["albedo"] < 0.005 and metrics["fresnel"] < 0.002
    assert advice(ltcfit, diffuse) == ["--magnitude-scale", "0.31831"]
    result = ltcfit.json("check", diffuse, "--magnitude-scale", "1/pi", *QUICK)
    assert result["brdf"]["name"] == "disney-diffuse" and result["metrics"]["albedo"] < 0.005
