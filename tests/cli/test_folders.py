"""What a folder's manifest protects, and what it must put up with."""
import json
import re
import shutil

import numpy as np
import pytest
from stored_files import QUICK, assert_same_numbers, contents, numbers

pytestmark = pytest.mark.sanitized

SMALL = ("--size", 8)


@pytest.fixture
def folder(fitted, tmp_path):
    return shutil.copytree(fitted(*SMALL), tmp_path / "a table é")


def shade(ltcfit, *paths, status=0):
    return ltcfit("shade", *paths, "--roughness", 0.5, "--cos-theta", 0.5, "--polygon", "-1,0,1 -2,1,1 -2,-1,1",
                  "--json", status=status)


def test_version_1_stays_readable(ltcfit, root, tmp_path):
    fixture = root / "tests" / "fixtures" / "version-1"
    expected = json.loads(shade(ltcfit, fixture).stdout)
    assert expected["ltc"] == pytest.approx(expected["truth"], rel=0.2)
    for names in (["ltc_1.dds", "ltc_2.dds", "ltc.json"], ["ltc.h"], ["ltc_1.png", "ltc_2.png"]):
        part = tmp_path / names[0]
        part.mkdir()
        for name in names:
            shutil.copy(fixture / name, part)
        done = shade(ltcfit, part)
        assert done.stderr == ""
        assert json.loads(done.stdout)["ltc"] == pytest.approx(expected["ltc"], rel=0.01)
    (tmp_path / "ltc_1.dds" / "ltc.glsl").write_text("")
    assert "shade as a stock shader does" in shade(ltcfit, tmp_path / "ltc_1.dds").stderr


@pytest.mark.parametrize("words, layer", [
    (["--brdf", "ggx"], 0), (["--brdf", "glass", "--param", "ior=1.4"], 1),
    (["--brdf", "glass", "--param", "ior=1.6"], 2)])
def test_version_2_stays_readable(ltcfit, root, words, layer):
    """At a texel's centre, each layer's magnitude is the half that the file holds there."""
    fixture = root / "tests" / "fixtures" / "version-2"
    halves = np.frombuffer((fixture / "ltc_2.dds").read_bytes(), np.float16, offset=148).reshape(3, 6, 6, 4)
    found = ltcfit.json("shade", fixture, *words, "--roughness", 0.8, "--cos-theta", 1 - 0.6 ** 2,
                        "--rect", f"-1,0,{-1 if layer else 1} 1,0,0 0,1,0")
    assert found["lobes"][0]["magnitude"] == pytest.approx(float(halves[layer, 3, 4, 0]), rel=1e-5)
    assert found["ltc"] == pytest.approx(found["truth"], rel=0.15)


@pytest.mark.slow
def test_version_2_opens_whole(ltcfit, root):
    fixtures = root / "tests" / "fixtures"
    said = ltcfit("check", fixtures / "version-2").stdout
    assert "ggx-aniso" in said and "ggx-transmit" in said
    closed = ltcfit.json("check", fixtures / "closed-form-2")
    assert closed["metrics"]["light"] < 0.014 and closed["metrics"]["dielectric"] < 0.025


def test_the_bytes_do_not_depend_on_how_or_where_it_ran(ltcfit, fitted, tmp_path):
    ltcfit("fit", *SMALL, "--threads", 1, "--isa", "baseline", "-o", tmp_path / "x")
    assert contents(tmp_path / "x") == contents(fitted(*SMALL))


@pytest.mark.parametrize("name", ["ltc_1.dds", "ltc_2.dds", "ltc.json"])
def test_a_mix_of_two_runs_is_refused(ltcfit, fitted, folder, name):
    shutil.copy(fitted(*SMALL, "--brdf", "beckmann") / name, folder)
    message = shade(ltcfit, folder, status=3).stderr
    assert "checksum" in message and (name == "ltc.json" or name in message)
    assert "checksum" in shade(ltcfit, folder / "ltc_1.dds", folder / "ltc_2.dds").stderr
    assert "checksum" in ltcfit.json("check", folder, *QUICK, status=1)["failures"][-1]


@pytest.mark.parametrize("name, texel, reason", [
    ("ltc_1.dds", b"\x00\x7e" * 4, "NaN"), ("ltc_1.dds", bytes(8), "singular"), ("ltc_2.dds", bytes(8), "magnitudes")])
def test_an_edited_folder_is_scored_in_its_own_layout_and_fails(ltcfit, fitted, tmp_path, name, texel, reason):
    folder = shutil.copytree(fitted(*SMALL, "--axes", "cos-theta,alpha"), tmp_path / "edited")
    (folder / name).write_bytes((folder / name).read_bytes()[:-8] + texel)
    result = ltcfit.json("check", folder, *QUICK, status=1)
    assert reason in result["failures"][0] and name in result["failures"][-1]
    assert result["table"]["axes"][0]["kind"] == "cos-theta" and result["mistakes"] == []
    (folder / name).write_bytes((folder / name).read_bytes()[:-8])
    assert "truncated" in ltcfit("check", folder, status=3).stderr


def test_exchanged_files_are_read_with_a_warning(ltcfit, folder, tmp_path):
    files = [shutil.copy(folder / f"ltc_{n}.dds", tmp_path / f"ltc_{3 - n}.dds") for n in (1, 2)]
    done = shade(ltcfit, *files)
    assert json.loads(done.stdout)["lobes"] == json.loads(shade(ltcfit, folder).stdout)["lobes"]
    assert f"the matrices are in {files[0]}" in done.stderr


@pytest.mark.parametrize("name", ["ltc.h", "ltc.glsl"])
def test_a_companion_from_another_run_is_noticed(ltcfit, fitted, folder, name):
    shutil.copy(fitted("--size", 6) / name, folder)
    assert name in shade(ltcfit, folder).stderr


@pytest.mark.parametrize("container", ["h", "js", "json", "csv", "octave"])
def test_text_can_be_saved_again(ltcfit, fitted, tmp_path, container):
    original = fitted(*SMALL, "--brdf", "ward", "--format", container)
    for path in original.iterdir():
        (tmp_path / path.name).write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    done = shade(ltcfit, tmp_path)
    assert (done.stdout, done.stderr) == (shade(ltcfit, original).stdout, "")


@pytest.mark.parametrize("container, name", [("h", "ltc.h"), ("json", "ltc_table.json"), ("ktx2", "ltc.ktx2"),
                                             ("exr", "ltc.exr"), ("png", "ltc.png"), ("csv", "ltc.csv")])
def test_one_copied_file_describes_itself(ltcfit, fitted, tmp_path, container, name):
    original = fitted(*SMALL, "--brdf", "ward", "--axes", "theta,alpha", "--binding", "atlas", "--format", container)
    copy = shutil.copy(original / name, tmp_path / f"mine.{name.split('.')[1]}")
    assert shade(ltcfit, copy).stdout == shade(ltcfit, original).stdout


def test_a_formatter_may_wrap_the_manifests_line(ltcfit, fitted, tmp_path):
    original = fitted(*SMALL, "--axes", "theta,alpha", "--brdf", "ward", "--format", "h")
    (tmp_path / "f.h").write_text((original / "ltc.h").read_text().replace("-manifest ", "-manifest\n// "))
    assert shade(ltcfit, tmp_path / "f.h").stdout == shade(ltcfit, original).stdout


def test_any_part_of_a_folder_names_its_table(ltcfit, folder):
    expected = shade(ltcfit, folder).stdout
    for paths in (["ltc.json"], ["ltc_2.dds", "ltc_1.dds"], ["ltc_1.dds"], sorted(contents(folder))):
        assert shade(ltcfit, *(folder / path for path in paths)).stdout == expected


def test_a_wildcard_reads_as_its_folder_does(ltcfit, folder):
    (folder / "ltc.json").unlink()
    (folder / "LICENSE").write_text("None.")
    assert shade(ltcfit, *folder.iterdir()).stdout == shade(ltcfit, folder).stdout
    assert "typo.dds" in shade(ltcfit, *folder.iterdir(), "typo.dds", status=3).stderr
    assert "input" in ltcfit("convert", *folder.iterdir(), "--format", "h", "--force", "-o", folder, status=2).stderr
    assert "twice" in shade(ltcfit, folder / "ltc_1.dds", folder / "ltc_1.dds", status=2).stderr


def test_a_missing_file_is_named(ltcfit, folder):
    (folder / "ltc_2.dds").unlink()
    assert "ltc_2.dds is missing" in shade(ltcfit, folder).stderr
    (folder / "ltc.h").unlink()
    assert "ltc_2.dds is missing" in shade(ltcfit, folder, status=3).stderr


@pytest.mark.parametrize("old, new, reason", [
    ('"version": 2', '"version": 3', "format version 3"), ('"size": 8', '"size": 2000000', "2 to 1024"),
    ('"zx"', '"zz"', "two channels"), ('"lobes": 1', '"lobes": "one"', "lobes"), ("ltc_2.dds", "../ltc_2.dds", "files"),
    ("}\n", "", "damaged")])
def test_a_bad_manifest_gets_one_line(ltcfit, folder, old, new, reason):
    (folder / "ltc.json").write_text((folder / "ltc.json").read_text().replace(old, new))
    message = shade(ltcfit, folder, status=3).stderr
    assert "ltc.json" in message and reason in message and message.count("\n") == 1
    assert "--force" in ltcfit("fit", *SMALL, "-o", folder, status=3).stderr
    ltcfit("fit", *SMALL, "--force", "-o", folder)
    shade(ltcfit, folder)


def test_a_manifest_cannot_name_code_to_load(ltcfit, folder):
    (folder / "ltc.json").write_text((folder / "ltc.json").read_text().replace('"ggx"', '"./libm.so.6"'))
    assert "--plugin" in shade(ltcfit, folder, status=2).stderr


@pytest.mark.parametrize("name, text, reason", [
    ("a.js", "var a = [1, 2, 3];", "not a table"), ("a.js", f"var a = {list(range(4 * 64 * 64 - 4))};", "truncated"),
    ("a.h", f"float a[] = {{{'1, ' * 256}}}, b[] = {{{'1, ' * 200}}};", "truncated"),
    ("a.txt", "Dear reader", "not a table")])
def test_what_is_no_table_gets_one_line(ltcfit, tmp_path, name, text, reason):
    (tmp_path / name).write_text(text)
    message = shade(ltcfit, tmp_path / name, status=3).stderr
    assert name in message and reason in message and message.count("\n") == 1


def test_files_that_do_not_belong_together_are_refused(ltcfit, fitted, tmp_path):
    assert "6 x 6" in shade(ltcfit, fitted(*SMALL) / "ltc_1.dds", fitted("--size", 6) / "ltc_2.dds", status=3).stderr
    assert "no table file" in shade(ltcfit, tmp_path, status=3).stderr
    assert "godot" in shade(ltcfit, fitted(*SMALL, "--second", "none"), "--from", "godot", status=3).stderr


@pytest.mark.parametrize("name", ["ltc.h", "ltc.json", "ltc_1.dds"])
def test_someone_elses_file_is_not_written_over(ltcfit, tmp_path, name):
    (tmp_path / name).write_text('{"mine": true}')
    assert name in ltcfit("fit", *SMALL, "-o", tmp_path, status=3).stderr
    assert contents(tmp_path) == {name: b'{"mine": true}'}
    ltcfit("fit", *SMALL, "--force", "-o", tmp_path)
    shade(ltcfit, tmp_path)


@pytest.mark.parametrize("name", ["ltc.h", "ltc.glsl", "ltc_2.dds", "ltc.json"])
def test_an_edited_file_is_not_written_over(ltcfit, folder, name):
    text = (folder / name).read_bytes()
    (folder / name).write_bytes(text.replace(b"{", b'{"mine": 1,', 1) if name == "ltc.json" else text + b"// mine")
    before = contents(folder)
    for words in (SMALL, ("--size", 6)):
        assert f"{name} has been edited" in ltcfit("fit", *words, "-o", folder, status=3).stderr
    assert contents(folder) == before
    said = ltcfit("fit", *SMALL, "--force", "-o", folder).stdout
    assert (folder / name).read_bytes() == text and (name == "ltc.json" or f"{name}, which had been edited" in said)


@pytest.mark.slow
def test_an_edited_example_stays_and_stops_nothing(ltcfit, fitted, tmp_path):
    words = ("--preset", "gltf", "--size", 16, "--anisotropic-size", 6)
    example = shutil.copytree(fitted(*words), tmp_path / "table") / "ltc_gltf.glsl"
    example.write_text("// mine")
    for more in (), ("--force",):
        assert "ltc_gltf.glsl has been edited, and stays" in ltcfit("fit", *words, *more, "-o", example.parent).stdout
        assert contents(example.parent) == {**contents(fitted(*words)), example.name: b"// mine"}


def test_each_engine_keeps_its_code_in_a_shared_folder(ltcfit, fitted, tmp_path):
    def own(target):
        return {name: data for name, data in contents(fitted("--target", target)).items()
                if name not in ("ltc.json", "ltc.glsl")}

    for target in "threejs", "babylon", "babylon":
        ltcfit("fit", "--target", target, "-o", tmp_path)
    held = contents(tmp_path)
    assert own("threejs").items() <= held.items()
    for name, data in own("babylon").items():
        name = name.replace(".", "-babylon.", 1) if name in own("threejs") else name
        assert held[name].replace(b'-babylon.js"', b'.js"') == data
        assert not {module.decode() for module in re.findall(rb'"\./([^"]+)"', held[name])} & own("threejs").keys()
    ltcfit("fit", "--target", "threejs", "--brdf", "beckmann", "-o", tmp_path)
    assert not (tmp_path / "area-lights.js").exists() and (tmp_path / "area-lights-babylon.js").exists()


def test_a_function_stays_as_long_as_its_table(ltcfit, tmp_path):
    for brdf in "ggx", "charlie":
        ltcfit("fit", "--target", "unity-hdrp", "--brdf", brdf, "-o", tmp_path)
    assert (tmp_path / "ltcfit_rect_specular.hlsl").exists()
    (tmp_path / "LtcData.BRDF_GGX.cs").unlink()
    ltcfit("fit", "--target", "unity-hdrp", "--brdf", "charlie", "-o", tmp_path)
    assert not (tmp_path / "ltcfit_rect_specular.hlsl").exists()


@pytest.mark.parametrize("words", ["cases --count 256 -o OUT.csv", "report TABLE -o OUT.html --json OUT.json"])
@pytest.mark.slow
def test_line_ends_are_no_edit_of_a_lone_output(ltcfit, fitted, tmp_path, words):
    call = [fitted(*SMALL) if word == "TABLE" else word.replace("OUT", str(tmp_path / "a")) for word in words.split()]
    ltcfit(*call)
    written = contents(tmp_path)
    for name, data in written.items():
        (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))
    ltcfit(*call)
    assert contents(tmp_path) == written


@pytest.mark.parametrize("prefix", ["GL", "Gl_x", "gl", "webgl"])
def test_a_prefix_that_glsl_reserves_is_refused(ltcfit, tmp_path, prefix):
    assert "GLSL reserves" in ltcfit("fit", *SMALL, "--prefix", prefix, "-o", tmp_path, status=2).stderr
    ltcfit("fit", *SMALL, "--prefix", "glossy", "-o", tmp_path)


@pytest.mark.parametrize("words, stays", [(["--format", "png"], True), (["--binding", "atlas"], False),
                                          (["--f0", 0.5], False), (["--horizon", "clip"], True)])
def test_a_rerun_leaves_no_stale_shader(ltcfit, fitted, tmp_path, words, stays):
    ltcfit("fit", *SMALL, "--format", "dds,hlsl", "-o", tmp_path)
    ltcfit("fit", *SMALL, *words, "-o", tmp_path)
    assert (tmp_path / "ltc.hlsl").exists() == stays
    if stays:
        kept, fresh = ((path / "ltc.hlsl").read_text().splitlines() for path in
                       (tmp_path, fitted(*SMALL, *words, "--format", "hlsl")))
        assert [line for line in kept if "Command" not in line] == [line for line in fresh if "Command" not in line]


def test_the_manifest_keeps_f0_and_whose_shader_reads_the_table(ltcfit, fitted, root, tmp_path):
    def manifest(*words):
        ltcfit("convert", *words, "-o", tmp_path)
        read = json.loads((tmp_path / "ltc.json").read_text())
        return read["version"], read["brdfs"][0]["f0"], read["target"], read["layout"]["horizon"]

    assert manifest(fitted(*SMALL, "--f0", 0.5), "--size", 6) == (2, 0.5, None, "smooth")
    assert manifest(fitted("--f0", 0.5), "--target", "babylon") == (2, 0.5, "babylon", "ratio")
    assert manifest(root / "tests/fixtures/version-1") == (2, 1, None, "clip")


def test_a_new_table_removes_only_what_would_pass_for_part_of_it(ltcfit, fitted, tmp_path):
    ltcfit("fit", "--target", "babylon", "-o", tmp_path)
    ltcfit("fit", *SMALL, "--lobes", 2, "--format", "dds,h,hlsl", "-o", tmp_path)
    (tmp_path / "ltc.hlsl").write_text("edited")
    (tmp_path / "notes.txt").write_text("mine")
    done = ltcfit("fit", *SMALL, "--format", "dds", "-o", tmp_path)
    assert "ltc_1b.dds" in done.stdout and "ltc.hlsl stays" in done.stdout
    assert set(contents(tmp_path)) == {*contents(fitted("--target", "babylon")), "ltc_1.dds", "ltc_2.dds", "ltc.hlsl",
                                       "notes.txt"}
    assert shade(ltcfit, tmp_path).stderr == f"ltcfit: these files were not used: {tmp_path / 'areaLightsLTC.bin'}\n"
    ltcfit("fit", "--target", "babylon", "--brdf", "beckmann", "-o", tmp_path)


@pytest.mark.parametrize("first", ["dds,h", "h", "json", "csv", "png", "npy"])
def test_another_format_of_the_same_table_is_added(ltcfit, tmp_path, first):
    ltcfit("fit", *SMALL, "--format", first, "-o", tmp_path)
    before = set(contents(tmp_path))
    ltcfit("fit", *SMALL, "--format", "ktx2", "-o", tmp_path)
    assert set(contents(tmp_path)) == before | {"ltc_1.ktx2", "ltc_2.ktx2"}


def test_convert_never_writes_over_its_input(ltcfit, folder, tmp_path):
    (tmp_path / "link").symlink_to(folder)
    before = contents(folder)
    for words in ([folder, "-o", folder], [folder, "--format", "exr", "--force", "-o", tmp_path / "link"]):
        assert "input" in ltcfit("convert", *words, status=2).stderr
    assert contents(folder) == before
    (folder / "ltc.json").unlink()
    assert "input" in ltcfit("convert", folder, "--size", 4, "--force", "-o", folder, status=2).stderr
    ltcfit("convert", folder, "--format", "exr", "--force", "-o", folder)
    assert (folder / "ltc_1.dds").read_bytes() == before["ltc_1.dds"]
    assert_same_numbers(numbers(ltcfit, tmp_path / "a", folder), numbers(ltcfit, tmp_path / "b", *folder.glob("*.dds")))


@pytest.mark.parametrize("words, name", [
    ("render TABLE --size 128 --samples 1 -o", "a.png"), ("render TABLE --size 128 --samples 1 -o", "a.hdr"),
    ("report TABLE -o", "a.html"), ("report TABLE -o PAGE --csv", "a.csv"), ("report TABLE -o PAGE --json", "a.json"),
    ("pyramid PICTURE -o", "a.dds"), ("pyramid PICTURE -o", "a.ktx2"), ("directions --size 4x4x4x4 -o", "a.npy")])
@pytest.mark.slow
def test_a_lone_output_replaces_its_own_kind_and_no_file_of_the_users(ltcfit, fitted, root, tmp_path, words, name):
    picture, path = root / "docs/images/render.png", tmp_path / name
    paths = {"TABLE": fitted("--size", 6), "PAGE": tmp_path / "page.html", "PICTURE": picture}
    call = [*(paths.get(word, word) for word in words.split()), path]
    path.write_text("mine")
    assert "--force" in ltcfit(*call, status=3).stderr
    assert contents(tmp_path) == {name: b"mine"}
    ltcfit(*call, "--force")
    ltcfit(*call)


def test_two_outputs_cannot_share_a_file_under_two_names(ltcfit, fitted, tmp_path):
    done = ltcfit("report", fitted("--size", 6), "-o", tmp_path / "a", "--csv", f"{tmp_path}/./a", status=2)
    assert "a file of their own" in done.stderr and not contents(tmp_path)


def test_shade_says_which_table_of_a_set_it_read(ltcfit, fitted):
    table = fitted("--size", 12, "--brdf", "ggx,beckmann")
    assert "the first, ggx" in shade(ltcfit, table).stderr
    assert shade(ltcfit, table, "--brdf", "beckmann").stderr == ""


def test_check_says_that_a_missing_fresnel_channel_went_unchecked(ltcfit, fitted, tmp_path):
    table = fitted("--size", 16, "--format", "npy")
    assert "no Fresnel term" not in " ".join(ltcfit("check", table, *QUICK).stdout.split())
    shutil.copy(table / "ltc_1.npy", tmp_path)
    np.save(tmp_path / "ltc_2.npy", np.load(table / "ltc_2.npy")[..., :1].copy())
    assert "no Fresnel term" in " ".join(ltcfit("check", tmp_path, *QUICK).stdout.split())
