"""Every container, encoding and layout option, written and read back."""
import json
import shutil
import subprocess

import numpy as np
import pytest
from stored_files import QUICK, assert_same_numbers, numbers, read_dds

FLOATING, UNORM = ["half", "float"], ["unorm16", "unorm8"]
ENCODINGS = {"exr": FLOATING, "csv": FLOATING, "json": FLOATING, "octave": FLOATING, "png": UNORM,
             **dict.fromkeys(["dds", "dds10", "ktx2", "ktx2 --zstd", "raw", "npy", "h", "c", "cs", "js", "rust"],
                             FLOATING + UNORM)}
# A row of halves is scaled by up to 2^-10 first.
ROUNDING = {"float": 0, "half": 3.01 * 2 ** -11, "unorm16": 1.01 / 65535, "unorm8": 1.01 / 255}
SMALL = ("--size", "12x9", "--encoding", "float")
SHAPES = {"plain": SMALL, "two lobes": (*SMALL, "--lobes", 2, "--f0", 1),
          "two BRDFs": (*SMALL, "--brdf", "ggx,beckmann"),
          "four axes": ("--brdf", "ggx-aniso", "--size", "4x3x2x5", "--encoding", "float")}


@pytest.fixture(scope="module")
def exact(ltcfit, fitted, tmp_path_factory):
    return {name: numbers(ltcfit, tmp_path_factory.mktemp("exact"), fitted(*words)) for name, words in SHAPES.items()}


def test_every_format_is_tested_and_documented(ltcfit, root):
    names = {line.split()[0] for line in ltcfit("list", "formats").stdout.splitlines()}
    containers = names - {"glsl", "hlsl", "wgsl", "analytic"}
    assert containers == {name.split()[0] for name in ENCODINGS}
    page = (root / "docs" / "formats.md").read_text()
    assert all(f"`{name}`" in page for name in containers)


@pytest.mark.parametrize("container, encoding", [(name, e) for name, encodings in ENCODINGS.items() for e in encodings])
@pytest.mark.slow
def test_a_container_round_trips_within_its_rounding(ltcfit, fitted, exact, tmp_path, container, encoding):
    folder = tmp_path / "out"
    ltcfit("convert", fitted(*SMALL), "--format", *container.split(), "--encoding", encoding, "-o", folder)
    written = numbers(ltcfit, tmp_path / "a", folder)
    # The mirrors, in column 0, may be mended by more than their rounding.
    assert_same_numbers(*({name: values[:, 1:] for name, values in table.items()} for table in
                          (written, exact["plain"])), ROUNDING[encoding])

    (folder / "ltc.json").unlink()
    if container in ("raw", "npy") and encoding in UNORM:
        assert "/ltc_" in ltcfit("check", folder, status=3).stderr
    elif container != "raw":  # which cannot say that it is not square
        assert_same_numbers(numbers(ltcfit, tmp_path / "b", folder), written)


@pytest.mark.parametrize("container", ENCODINGS)
@pytest.mark.parametrize("shape, binding", [
    ("two lobes", "separate"), ("two lobes", "array"), ("two BRDFs", "separate"), ("two BRDFs", "atlas"),
    ("four axes", "separate")])
@pytest.mark.slow
def test_a_container_holds_every_kind_of_table(ltcfit, fitted, exact, tmp_path, container, shape, binding):
    ltcfit("convert", fitted(*SHAPES[shape]), "--format", *container.split(), "--binding", binding,
           "-o", tmp_path / "out")
    rounding = 0 if container != "png" else 1e-3
    actual = numbers(ltcfit, tmp_path / "back", tmp_path / "out")
    assert actual.keys() == exact[shape].keys()
    errors = [np.abs(actual[name] - values) for name, values in exact[shape].items()]
    # Mirrors, in column 0, may be mended after rounding.
    assert all(error[..., int(rounding > 0):, :].max() <= rounding for error in errors)


@pytest.mark.parametrize("encoding", FLOATING)
@pytest.mark.parametrize("words", [("--binding", "array"), ("--binding", "atlas"), ()])
@pytest.mark.parametrize("container", ["dds", "raw"])
@pytest.mark.slow
def test_files_that_say_nothing_are_read_by_their_shape(ltcfit, fitted, tmp_path, container, words, encoding):
    folder = tmp_path / "out"
    ltcfit("convert", fitted(), "--format", container, "--encoding", encoding, *words, "-o", folder)
    expected = numbers(ltcfit, tmp_path / "a", folder)
    (folder / "ltc.json").unlink()
    assert_same_numbers(numbers(ltcfit, tmp_path / "b", folder), expected)


@pytest.mark.parametrize("words", [("--lobes", 2, "--size", 12), ("--brdf", "ggx-aniso", "--size", 4)])
def test_two_lobes_and_four_axes_are_read_without_a_manifest(ltcfit, fitted, tmp_path, words):
    files = [shutil.copy(path, tmp_path) for path in fitted(*words).glob("*.dds")]
    assert_same_numbers(numbers(ltcfit, tmp_path / "a", *files), numbers(ltcfit, tmp_path / "b", fitted(*words)))


def test_one_binding_holds_the_tiles_in_order(ltcfit, fitted, tmp_path):
    source = fitted("--size", 8, "--lobes", 2, "--brdf", "ggx,ward")
    layers = {name: read_dds(source / f"ltc_{name}.dds")[0].reshape(2, 8, 8, 4) for name in ("1", "2", "1b", "2b")}
    expected = np.concatenate([texture[table] for table in (0, 1) for texture in layers.values()])
    for binding, height in (("array", 8), ("atlas", 64)):
        ltcfit("convert", source, "--binding", binding, "-o", tmp_path / binding)
        assert np.array_equal(read_dds(tmp_path / binding / "ltc.dds")[0], expected)
        assert (tmp_path / binding / "ltc.dds").read_bytes()[12] == height


def test_a_brdf_is_picked_from_several(ltcfit, fitted, tmp_path):
    both, alone = fitted("--size", 8, "--brdf", "ggx,ward"), fitted("--size", 8, "--brdf", "ward")
    assert_same_numbers(numbers(ltcfit, tmp_path / "a", both, "--brdf", "ward"), numbers(ltcfit, tmp_path / "b", alone))
    assert "ggx, ward" in ltcfit("check", both, "--brdf", "charlie", status=2).stderr


@pytest.mark.slow
def test_the_second_texture_can_be_cut_down(ltcfit, fitted, tmp_path):
    ltcfit("convert", fitted(), "--second", "rg", "-o", tmp_path / "rg")
    assert np.array_equal(read_dds(tmp_path / "rg/ltc_2.dds")[0], read_dds(fitted() / "ltc_2.dds")[0][..., :2])
    ltcfit("convert", fitted(), "--second", "none", "-o", tmp_path / "none")
    assert [path.name for path in (tmp_path / "none").glob("*.dds")] == ["ltc_1.dds"]
    done = ltcfit("convert", tmp_path / "none", "--target", "reference", "-o", tmp_path / "whole")
    assert "integrated from ggx" in done.stdout
    assert ltcfit.metrics(tmp_path / "whole", *QUICK)["albedo"] <= 0.001
    assert np.abs(read_dds(tmp_path / "whole/ltc_2.dds")[0] - read_dds(fitted() / "ltc_2.dds")[0]).mean() <= 0.001


def test_a_layout_of_ones_own(ltcfit, fitted):
    folder = fitted("--axes", "theta,roughness", "--size", "48x64", "--matrix", "M", "--unit", "none",
                    "--encoding", "float", "--channels", "yy,xz,zx,zz", "--channels", "fresnel,magnitude,xx")
    m, weights = read_dds(folder / "ltc_1.dds")[0], read_dds(folder / "ltc_2.dds")[0]
    assert m.shape == (64, 48, 4) and weights[1, 0] == pytest.approx([0, 1, 0], abs=1e-3)
    theta = np.pi / 2 * 20 / 47  # a near mirror's axis, M's last column, is the reflected view
    assert np.arctan2(m[2, 20, 1], m[2, 20, 3]) == pytest.approx(-theta, abs=0.01)
    assert ltcfit.metrics(folder, *QUICK)["light"] <= 0.022


@pytest.mark.parametrize("words, reason", [
    (["--channels", "xx,zx,xz,zero"], "entry zz"), (["--channels", "xx,xx,xz,zz"], "two channels hold xx"),
    (["--axes", "alpha,roughness"], "view angle"), (["--axes", "alpha"], "needs 2"), (["--size", "4x4x4"], "1 or 2"),
    (["--prefix", "1st"], "prefix"), (["--prefix", "a;b"], "prefix"), (["--format", "dds,dds10"], "same names"),
    (["--format", "png", "--encoding", "half"], "png cannot hold half"),
    (["--second", "none", "--lobes", 2], "magnitude"), (["--second", "rg", "--horizon", "sphere"], "sphere channel"),
    (["--unit", "zz", "--format", "png"], "would ruin"), (["--unit", "xx", "--encoding", "unorm8"], "would ruin")])
def test_a_layout_that_cannot_work_is_refused(ltcfit, tmp_path, words, reason):
    done = ltcfit("fit", "--size", 16, *words, "-o", tmp_path / "out", status=2)
    assert reason in done.stderr and done.stderr.count("\n") == 1
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("encoding, limit", [("unorm16", 0.022), ("unorm8", 0.022)])
def test_unorm_is_usable_and_states_its_mapping_and_error(ltcfit, fitted, tmp_path, encoding, limit):
    assert "Added error" in ltcfit("fit", "--format", "raw", "--encoding", encoding, "-o", tmp_path).stdout
    assert ltcfit.metrics(tmp_path, *QUICK)["light"] <= limit
    mapping = json.loads((tmp_path / "ltc.json").read_text())["copies"][0]["mapping"][1]
    codes = np.fromfile(tmp_path / "ltc_2.bin", "<u2" if encoding == "unorm16" else "u1").reshape(64, 64, 4)
    values = mapping["offset"] + codes / np.iinfo(codes.dtype).max * mapping["scale"]
    assert values == pytest.approx(read_dds(fitted() / "ltc_2.dds")[0], abs=0.01)


def test_unorm_is_refused_past_its_stated_error(ltcfit, tmp_path):
    done = ltcfit("fit", "--brdf", "charlie", "--encoding", "unorm8", "-o", tmp_path, status=2)
    assert float(done.stderr.split("lobe error of ")[1].split(",")[0]) > 0.05


def test_floats_become_halves_that_need_no_subnormals(ltcfit, fitted, tmp_path):
    ltcfit("convert", fitted("--encoding", "float"), "--encoding", "half", "-o", tmp_path)
    assert not any(ltcfit.json("check", tmp_path, *QUICK)["faults"].values())


def test_unorm8_codes_are_chosen_for_what_filtering_shows(ltcfit, fitted, tmp_path):
    exact = fitted("--size", 16, "--encoding", "float")
    ltcfit("convert", exact, "--encoding", "unorm8", "-o", tmp_path)
    before, after = (ltcfit.metrics(folder, *QUICK) for folder in (exact, tmp_path))
    assert after["lobe"] - before["lobe"] < 0.004  # the nearest codes add 0.005


def test_convert_prints_the_error_that_it_adds(ltcfit, fitted, tmp_path):
    def added(*words):
        done = ltcfit("convert", fitted(), *words, "-o", tmp_path)
        return float(done.stdout.split("lobe ")[1].split(",")[0])

    assert added("--target", "bevy") == 0
    assert 0 < added("--target", "godot") < added("--size", 8) < 0.5


@pytest.mark.parametrize("words, reason", [(["--brdf", "ward"], "fitted to ggx"),
                                           (["--param", "visibility=linear"], "fitted with visibility=")])
def test_convert_does_not_pass_a_table_off_as_another_brdf(ltcfit, fitted, tmp_path, words, reason):
    assert reason in ltcfit("convert", fitted(*SMALL), *words, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name, damage", [
    ("ltc_1.dds", lambda texels: texels * (np.arange(64) != 30)[:, None, None]),
    ("ltc_1.dds", lambda texels: texels * [1, 1, 1, 3]), ("ltc_1.dds", lambda texels: texels[::-1]),
    ("ltc_2.dds", lambda texels: texels * [1, -1, 1, 1])])
@pytest.mark.slow
def test_convert_writes_no_table_that_check_would_fail(ltcfit, fitted, tmp_path, name, damage):
    files = [shutil.copy(path, tmp_path) for path in fitted().glob("*.dds")]
    texels = damage(read_dds(tmp_path / name)[0]).astype("<f2")
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:128] + texels.tobytes())
    ltcfit("check", *files, *QUICK, status=1)
    done = ltcfit("convert", *files, "--target", "threejs", "-o", tmp_path / "out", status=1)
    assert "check would fail" in done.stderr and not (tmp_path / "out").exists()


def test_text_files_state_their_conventions_and_command(ltcfit, tmp_path):
    ltcfit("fit", "--size", 4, "--format", "h,c,cs,js,rust,json,csv,octave", "--prefix", "my_", "--threads", 1,
           "-o", tmp_path)
    for path in tmp_path.iterdir():
        text = path.read_text()
        assert "ltcfit fit --size 4 --format h,c,cs,js,rust,json,csv,octave --prefix my_ -o DIR" in text, path
        assert path.name in ("ltc.json", "ltc.glsl") or "W = [xx 0 xz; 0 1 0; zx 0 zz]" in text, path
        assert path.suffix == ".csv" or path.name in ("ltc.json", "ltc.glsl") or "my_2" in text, path


def test_a_path_in_the_recorded_command_stays_text(ltcfit, fitted, tmp_path):
    odd = shutil.copytree(fitted(*SMALL), tmp_path / "a *" / " é'\"\n#error \\")
    ltcfit("convert", odd, "--format", "h,json", "-o", tmp_path / "out")
    subprocess.run(["cc", "-fsyntax-only", "-Werror", tmp_path / "out/ltc.h"], check=True)
    assert "é" in json.loads((tmp_path / "out/ltc.json").read_text())["command"]
    json.loads((tmp_path / "out/ltc_table.json").read_text())
