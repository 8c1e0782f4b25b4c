"""PASS means usable: damaged tables fail, and every table that we write passes."""
import re
import shutil

import numpy as np
import pytest

from stored_files import read_dds

QUICK = ("--points", 16, "--samples", 256)
DDS_HEADER = 128
ALL = slice(None)


def edited(source, folder, where, change):
    """Copies a table's textures with a change to the texels, which are indexed [view, roughness, channel 0 to 7]."""
    files = [(source / f"ltc_{k}.dds").read_bytes() for k in (1, 2)]
    texels = np.dstack([np.frombuffer(data, "<f2", offset=DDS_HEADER).reshape(64, 64, 4) for data in files])
    texels[where] = change(texels[where])
    for k, data in enumerate(files):
        (folder / f"ltc_{k + 1}.dds").write_bytes(data[:DDS_HEADER] + texels[..., 4 * k:4 * k + 4].tobytes())
    return folder


@pytest.mark.parametrize("where, change, reason", [
    ((ALL, ALL, 3), lambda old: 1, "matrices"),
    ((ALL, ALL, slice(4)), lambda old: [1, 0, 0, 1], "a fit with the default options has"),
    ((ALL, ALL, slice(4, 6)), lambda old: old / 2, "magnitudes are off in 40"),
    ((0, ALL, slice(4, 6)), lambda old: 0, "magnitudes are off in 64"),
    ((63, ALL, slice(4, 6)), lambda old: 0, "magnitudes are off in 64"),
    ((ALL, slice(3), slice(4)), lambda old: [1, 0, 0, 1], "matrices"),
    ((0, 0, 4), lambda old: 60000, "at texel (0, 0)"),
    ((40, 30, 0), lambda old: 1.15 * old, "jumps"),
    ((ALL, ALL, slice(4, 6)), lambda old: 1.08 * old, "magnitudes are off"),
    ((ALL, ALL, slice(4, 6)), lambda old: 0.92 * old, "magnitudes are off"),
    ((ALL, ALL, 5), lambda old: 1, "Fresnel"),
    ((ALL, ALL, 5), lambda old: -old, "Fresnel"),
    ((ALL, ALL, 5), lambda old: 1.5 * old, "Fresnel"),
    ((ALL, ALL, 5), lambda old: old[::-1], "Fresnel"),
    ((ALL, ALL, 5), lambda old: 0, "Fresnel"),
    ((ALL, ALL, 7), lambda old: 1, "sphere channel"),
], ids=range(16))
def test_damage_is_named(ltcfit, fitted, tmp_path, where, change, reason):
    result = ltcfit.json("check", edited(fitted(), tmp_path, where, change), "--from", "ogre", "--brdf", "ggx", *QUICK,
                         status=1)
    assert reason in " ".join(result["failures"]) and result["verdict"]["grade"] == "broken"


@pytest.mark.slow
def test_a_table_upside_down_is_also_scored_as_it_really_is(ltcfit, fitted, tmp_path):
    words = ("check", edited(fitted(), tmp_path, ALL, lambda old: old[::-1]), *QUICK)
    corrected = ltcfit.json(*words, status=1)["corrected"]
    assert corrected["metrics"] == ltcfit.json(*words, *corrected["options"].split())["metrics"]
    assert f"light {corrected['metrics']['light']:.5f}" in ltcfit(*words, status=1).stdout


@pytest.mark.parametrize("brdf", ["ggx-transmit", "charlie", "beckmann", "disney-diffuse"])
def test_a_table_of_another_brdf_fails(ltcfit, fitted, brdf):
    assert ltcfit.json("check", fitted(), "--brdf", brdf, *QUICK, status=1)["verdict"]["grade"] == "broken"


def test_a_table_too_poor_to_light_a_scene_fails_with_a_remedy_that_passes(ltcfit, fitted):
    result = ltcfit.json("check", fitted("--size", 2), "--shader", "stock", *QUICK, status=1)
    assert "too far from ggx" in result["verdict"]["headline"]
    assert len(result["failures"]) == 1 and "ltcfit's own shader has" in result["failures"][0]
    assert ltcfit.json("check", fitted("--size", 2), *QUICK)["passed"]


@pytest.mark.slow
def test_two_lobes_are_advised_for_a_diffuse_and_a_glossy_part(ltcfit, tmp_path):
    ltcfit("directions", "-o", tmp_path / "directions.npy")
    rows = np.load(tmp_path / "directions.npy").astype(float)
    alpha2, view, light = np.maximum(rows[..., 0], 0.1) ** 4, rows[..., 1:4], rows[..., 4:7]
    half_z = (view + light)[..., 2] / np.linalg.norm(view + light, axis=-1)
    glossy = alpha2 / (4 * np.pi * (1 + (alpha2 - 1) * half_z ** 2) ** 2)
    fresnel = 0.04 + 0.96 * (1 - np.linalg.norm(view + light, axis=-1) / 2).clip(0) ** 5
    masking = 1 / np.maximum(view[..., 2] * light[..., 2], np.sqrt(alpha2) / 2)
    np.save(tmp_path / "plastic.npy", (0.3 / np.pi + glossy * fresnel * masking) * light[..., 2])
    words = ("fit", "--plugin", tmp_path / "plastic.npy", "--f0", 1, "--size", 16, "--target", "reference")
    assert "(--lobes 2) has" in ltcfit(*words, "-o", tmp_path / "table", status=1).stderr


@pytest.mark.parametrize("words, grade", [("--second none", "good"), ("--objective paper --f0 1", "improvable")])
def test_a_new_fit_is_advised_only_where_it_would_differ(ltcfit, fitted, words, grade):
    assert ltcfit.json("check", fitted("--size", 24, *words.split()), *QUICK)["verdict"]["grade"] == grade


@pytest.mark.parametrize("where, factor", [((40, 30, 0), 1.3), ((50, 63, 3), 1.4), ((20, slice(9), slice(4, 6)), 0.5)])
def test_convert_mends_a_flaw_in_our_own_folder_alone(ltcfit, fitted, tmp_path, where, factor):
    bare, flawed, mended = (tmp_path / name for name in ("bare", "flawed", "mended"))
    bare.mkdir()
    edited(fitted(), bare, where, lambda old: factor * old)
    assert "nothing was written" in ltcfit("convert", bare, "-o", flawed, status=1).stderr
    ltcfit("convert", bare, "--unchecked", "-o", flawed)
    ltcfit("check", flawed, *QUICK, status=1)
    assert 0 < int(re.search(r"Mended (\d+) texels", ltcfit("convert", flawed, "-o", mended).stdout)[1]) < 20
    for name in "ltc_1.dds", "ltc_2.dds":
        assert read_dds(mended / name)[0] == pytest.approx(read_dds(fitted() / name)[0], rel=0.05, abs=1e-3)


def test_convert_mends_what_resampling_does_to_a_table_that_passes(ltcfit, peers, tmp_path):
    done = ltcfit("convert", peers / "unity-volumetric" / "AreaLightLUT.GGX.cs", "--target", "threejs", "-o", tmp_path)
    assert "Mended" in done.stdout and "the matrices put the highlight off" in done.stdout
    ltcfit("check", tmp_path, *QUICK)


def test_a_changed_file_is_not_said_to_follow_its_brdf_well(ltcfit, fitted, tmp_path):
    table = edited(fitted(), shutil.copytree(fitted(), tmp_path / "table"), (9, 9, 4), lambda old: 1.01 * old)
    assert "not as they were written" in ltcfit.json("check", table, *QUICK, status=1)["verdict"]["headline"]


def test_an_eight_bit_table_passes_until_it_is_damaged(ltcfit, fitted, tmp_path):
    ltcfit("convert", fitted("--format", "png", "--encoding", "unorm8"), "--format", "dds", "--encoding", "half",
           "-o", tmp_path / "copy")
    ltcfit("check", edited(tmp_path / "copy", tmp_path, (30, 40, 3), lambda old: 1.5 * old), *QUICK, status=1)


@pytest.mark.slow
def test_every_table_of_a_set_is_scored(ltcfit, fitted):
    table = fitted("--brdf", "ggx,charlie", "--size", 16)
    alone = [ltcfit.metrics(table, "--brdf", name, *QUICK) for name in ("ggx", "charlie")]
    assert alone[0]["lobe"] < alone[1]["lobe"]
    limit = ("--max", f"lobe={(alone[0]['lobe'] + alone[1]['lobe']) / 2}")
    result = ltcfit.json("check", table, *QUICK, *limit, status=1)
    assert [result["metrics"], *(other["metrics"] for other in result["others"])] == alone
    assert len(result["failures"]) == 1 and result["failures"][0].startswith("charlie: lobe is")
    assert "PASS" not in ltcfit("check", table, *QUICK, *limit, status=1).stdout


def assert_passes(ltcfit, table, scratch, *words):
    """With its manifest, and as its textures alone."""
    assert ltcfit.json("check", table, *QUICK)["passed"]
    for path in table.glob("*.dds"):
        shutil.copy(path, scratch)
    assert ltcfit.json("check", scratch, *QUICK, *words)["passed"]


@pytest.mark.slow
@pytest.mark.parametrize("words", [
    "--f0 1", "--f0 0.04", "--f0 0.01", "--objective paper", "--unrefined", "--lobes 2 --size 16",
    "--size 4 --f0 1", "--size 8 --objective paper", "--size 16 --f0 0.04", "--size 128 --f0 1", "--size 64x8",
    "--encoding float", "--brdf ggx-aniso --size 6 --f0 1", "--brdf ggx-aniso --lobes 2 --f0 1"])
def test_our_tables_pass(ltcfit, fitted, tmp_path, words):
    assert_passes(ltcfit, fitted(*words.split()), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("words", ["", "--objective paper", "--f0 1"])
def test_our_tables_of_every_model_pass(ltcfit, fitted, tmp_path_factory, words):
    for name in [line.split()[0] for line in ltcfit("list", "brdfs").stdout.splitlines()]:
        # It misses a Gaussian's peak at low roughness, by more than a fine table is allowed.
        if "paper" in words and name in ("beckmann", "ward", "blinn-phong"):
            assert "highlight off" in ltcfit("fit", "--brdf", name, "--size", 96, *words.split(), "-o",
                                             tmp_path_factory.mktemp("none"), status=1).stderr
        if "aniso" not in name and "volume" not in name:
            table = fitted("--brdf", name, "--size", 32, *words.split())
            assert_passes(ltcfit, table, tmp_path_factory.mktemp("bare"), "--brdf", name)


@pytest.mark.slow
def test_every_target_passes(ltcfit, fitted):
    for name in [line.split()[0] for line in ltcfit("list", "targets").stdout.splitlines()]:
        if "aniso" not in name and "fuzz" not in name:
            assert ltcfit.json("check", fitted("--target", name), *QUICK)["passed"]


@pytest.mark.parametrize("files", [
    "reference/ltc.js", "paper2016/*.dds", "o3de/*.dds", "unity-volumetric/*GGX.cs", "sheen/*.npy",
    "babylon/*.bin", "bevy/*.ktx2", "playcanvas/*.json", "sheen/*.cpp"])
@pytest.mark.slow
def test_published_tables_pass(ltcfit, peers, files):
    assert ltcfit.json("check", *sorted(peers.glob(files)), *QUICK)["passed"]


@pytest.mark.slow
def test_a_blank_sphere_channel_is_noted_where_the_shader_does_not_read_it(ltcfit, fitted, tmp_path):
    for change, noted in [(lambda old: old, False), (lambda old: 1, True), (lambda old: 0, True)]:
        result = ltcfit.json("check", edited(fitted(), tmp_path, (ALL, ALL, 7), change), *QUICK)
        assert ("sphere channel is wrong" in result["verdict"]["detail"]) == noted


@pytest.mark.slow
def test_a_large_anisotropic_table_passes(ltcfit, fitted):
    assert ltcfit("check", fitted("--brdf", "ggx-aniso", "--size", 16, "--format", "dds")).stdout.endswith("PASS\n")


def test_coefficients_that_build_the_textures_count_as_used(ltcfit, fitted):
    assert ltcfit("check", fitted("--target", "threejs"), "--points", 64).stderr == ""
