"""The add-ons' files, as `fit --target` writes them."""
import shutil

import numpy as np
import pytest
import truth
from browser import draw, run
from scenes import SCENES, material

TABLE = "RectAreaLightTexturesLib.js"
TARGETS = "threejs", "babylon", "playcanvas"


def addon_files(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.suffix in (".js", ".ts")}


def test_the_table_that_is_built_at_start_up_is_the_one_that_is_checked(ltcfit, fitted, tmp_path):
    *built, milliseconds = run("threejs_table", [], table=fitted("--target", "threejs"))["pictures"]
    print("start-up:", milliseconds, "ms")
    shutil.copy(fitted("--target", "threejs") / TABLE, tmp_path / "table.js")
    ltcfit("convert", tmp_path / "table.js", "--format", "npy", "--encoding", "float", "-o", tmp_path / "read")
    for texture, name in zip(built, ("ltc_1.npy", "ltc_2.npy")):
        assert texture == pytest.approx(np.load(tmp_path / "read" / name).ravel(), rel=1e-3, abs=1e-6)


def test_a_damaged_closed_form_is_refused(ltcfit, fitted, tmp_path):
    lines = (fitted("--target", "threejs") / TABLE).read_text().splitlines()
    del lines[lines.index("export const LTC_CLOSED_FORM_1 = [") + 1]
    (tmp_path / TABLE).write_text("\n".join(lines))
    assert "267 coefficients, not 273" in ltcfit("check", tmp_path / TABLE, status=3).stderr


@pytest.mark.parametrize("words", [("--objective", "paper"), ("--unrefined",), ("--brdf", "beckmann")], ids=" ".join)
def test_other_tables_come_as_texels_and_say_that_they_have_no_addon(ltcfit, tmp_path, words):
    assert "there is no add-on" in ltcfit("fit", "--target", "threejs", *words, "-o", tmp_path).stdout
    assert list(addon_files(tmp_path)) == [TABLE] and "LTC_MAT_1" in (tmp_path / TABLE).read_text()


@pytest.mark.parametrize("target", TARGETS)
def test_the_addon_is_not_taken_for_the_table(ltcfit, fitted, tmp_path, target):
    shutil.copytree(fitted("--target", target), tmp_path / "bare", ignore=shutil.ignore_patterns("ltc.json"))
    assert ltcfit.metrics(tmp_path / "bare")["light"] == ltcfit.metrics(fitted("--target", target))["light"]


@pytest.mark.parametrize("target", TARGETS)
def test_a_copied_folder_draws_as_the_package_does(fitted, target):
    shots = [(SCENES["floor, panel"], [material((0.6, 0.2, 0.1), 0.5, 0.4)])]
    pictures = draw(target, shots, addon=True, copied=fitted("--target", target))
    assert truth.errors(pictures, getattr(truth, target), shots) < 0.02


@pytest.mark.parametrize("target", TARGETS)
def test_the_ready_made_copies_are_current(fitted, root, target):
    assert addon_files(root / "data/web" / target) == addon_files(fitted("--target", target)), "run scripts/regenerate"


def test_the_packages_generated_modules_are_current(fitted, root, run):
    for name in "coefficients.js", "glsl.js", "wgsl.js":
        written = (fitted("--target", "babylon") / f"area-lights-{name}").read_text()
        if name == "glsl.js":
            written = run(root / "scripts/shorten_glsl.py", input=written)
        assert (root / "data/web/lib" / name).read_text() == written, "run scripts/regenerate"
