"""--format analytic: the folder that it writes, and every command on that folder."""
import json
import shutil
import subprocess

import numpy as np
import pytest

ANALYTIC = ("--format", "analytic")
SQUARE = "-1.2,-0.3,0.5 -0.6,-0.3,0.9 -0.6,0.3,0.9 -1.2,0.3,0.5"


def manifest_of(folder):
    return json.loads((folder / "ltc.json").read_text())


def documented_lobe(coefficients, side, roughness, cos_theta):
    """W, magnitude and Fresnel term by the formulas of docs/closed-form.md."""
    x, mu = max(roughness, 0.0055), max(cos_theta, 0.002)
    alpha, theta = x * x, np.arccos(mu)
    y, z = 2 * mu - 1, alpha / np.hypot(alpha, mu)
    terms = [x**i * y**j * z**k
             for k, degree in enumerate([5, 4, 2, 1]) for j in range(degree + 1) for i in range(degree + 1 - j)]
    p = terms @ np.reshape(coefficients[:-3], (-1, 6))
    a, b, c = coefficients[-3:]
    grazing = np.log((mu + alpha) / (1 + alpha))
    angle = theta - 4 * np.arctan(p[0] * np.sin(theta))
    along = np.exp(p[1] + a * np.log(alpha) + b * grazing)
    across = along * np.exp(p[2] * (1 - mu) + c * grazing)
    axis = np.array([-np.sin(angle), 0, side * np.cos(angle)])
    first = np.array([axis[2], 0, -axis[0]]) * across / along
    magnitude = max(p[4], 0)**4
    last = axis * across + first * p[3] * np.sin(theta)
    return [*first, 0, 1, 0, *last, magnitude, magnitude * np.clip(p[5], 0, 1)]


def test_the_folder_holds_code_and_no_texture(fitted):
    folder = fitted(*ANALYTIC)
    assert {path.name for path in folder.iterdir()} == {"ltc.h", "ltc.glsl", "ltc.hlsl", "ltc.wgsl", "ltc.json"}
    assert len(manifest_of(folder)["closed_form"]["coefficients"][0]) <= 400


@pytest.mark.slow
def test_check_scores_it(ltcfit, fitted):
    found = ltcfit.json("check", fitted(*ANALYTIC, "--f0", 1), "--max", "light=0.02", "--max", "lobe=0.108")
    assert found["verdict"]["grade"] == "good" and found["table"]["layout"] == "analytic"
    assert not any(found["faults"].values())
    assert found["metrics"]["lobe_mirror"] < 0.05, "texels of the closed form would score about 0.4"


def test_check_fails_it_against_another_brdf(ltcfit, fitted):
    found = ltcfit.json("check", fitted(*ANALYTIC), "--brdf", "oren-nayar", "--max", "light=0.02", status=1)
    assert found["brdf"]["closer"] == "ggx" and not found["mistakes"]


def test_a_file_of_its_code_stands_for_the_folder(ltcfit, fitted):
    folder = fitted(*ANALYTIC)
    assert ltcfit.metrics(folder / "ltc.h", "--points", 64) == ltcfit.metrics(folder, "--points", 64)


def test_the_bytes_do_not_depend_on_threads(fitted):
    one, three = fitted(*ANALYTIC, "--threads", "1"), fitted(*ANALYTIC, "--threads", "3")
    assert all(path.read_bytes() == (three / path.name).read_bytes() for path in one.iterdir())


@pytest.mark.parametrize("compiler", [["cc", "-xc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]])
@pytest.mark.parametrize("brdfs", ["ggx", "ggx,ggx-transmit"])
def test_the_header_follows_the_documented_formula(fitted, tmp_path, compiler, brdfs):
    folder, several = fitted(*ANALYTIC, "--brdf", brdfs, "--prefix", "my"), "," in brdfs
    (tmp_path / "main.c").write_text("""#include <stdio.h>
        #include "ltc.h"
        int main(void) {
            for (double roughness, cosine; scanf("%%lf %%lf", &roughness, &cosine) == 2;) {
                const my_lobe lobe = my_lookup(%s roughness, cosine);
                for (int i = 0; i < 9; i++)
                    printf("%%.9g ", (double)lobe.w[i]);
                printf("%%.9g %%.9g\\n", (double)lobe.magnitude, (double)lobe.fresnel);
            }
        }""" % ("1," * several))
    subprocess.run([*compiler, "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror", "-I", folder, "main.c",
                    "-lm"], cwd=tmp_path, check=True)
    points = [*np.random.default_rng(1).random((300, 2)), (0, 0), (0, 1), (1, 0), (1, 1)]
    printed = subprocess.run([tmp_path / "a.out"], input="\n".join(f"{r:.17g} {c:.17g}" for r, c in points),
                             capture_output=True, text=True, check=True).stdout
    coefficients = np.float32(manifest_of(folder)["closed_form"]["coefficients"][-1]).astype(float)
    expected = [documented_lobe(coefficients, -1 if several else 1, *point) for point in points]
    np.testing.assert_allclose(np.loadtxt(printed.splitlines()), expected, rtol=1e-6, atol=1e-12, equal_nan=False)


@pytest.mark.slow
def test_shade_render_and_report_read_it(ltcfit, fitted, tmp_path):
    folder = fitted(*ANALYTIC)
    lit = ltcfit.json("shade", folder, "--roughness", 0.4, "--cos-theta", 0.7, "--polygon", SQUARE)
    assert lit["truth"] > 0.1 and lit["ltc"] == pytest.approx(lit["truth"], rel=0.05)
    ltcfit("render", folder, "--size", "128x128", "-o", tmp_path / "picture.png")
    ltcfit("report", folder, "-o", tmp_path / "report.html")
    assert "ltc_constants" in (tmp_path / "report.html").read_text(), "the live view runs the closed form"


@pytest.mark.slow
def test_convert_makes_textures_of_it_but_not_the_reverse(ltcfit, fitted, tmp_path):
    ltcfit("convert", fitted(*ANALYTIC), "-o", tmp_path / "texels")
    assert ltcfit.metrics(tmp_path / "texels", "--points", 1024)["light"] < 0.02
    refusal = ltcfit("convert", tmp_path / "texels", *ANALYTIC, "-o", tmp_path / "back", status=2)
    assert "fitted from its BRDF" in refusal.stderr


def test_it_and_textures_replace_each_other(ltcfit, tmp_path):
    ltcfit("fit", "--size", 8, "-o", tmp_path)
    ltcfit("fit", *ANALYTIC, "-o", tmp_path)
    assert not list(tmp_path.glob("*.dds"))
    ltcfit("fit", "--size", 8, "-o", tmp_path)
    assert not list(tmp_path.glob("*.wgsl"))


@pytest.mark.parametrize("words, cause", [
    ("--lobes 2", "one lobe"), ("--brdf ggx-aniso", "anisotropic"), ("--size 32", "--size"),
    ("--target threejs", "--target"), ("--objective paper", "--objective"), ("--encoding half", "--encoding")])
def test_what_it_cannot_be_is_refused(ltcfit, tmp_path, words, cause):
    assert cause in ltcfit("fit", *ANALYTIC, *words.split(), "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_it_shares_no_folder_with_textures(ltcfit, tmp_path):
    assert "dds" in ltcfit("fit", "--format", "analytic,dds", "-o", tmp_path, status=2).stderr


@pytest.mark.parametrize("damage, cause", [
    (lambda form: form["coefficients"][0].pop(), "closed_form"),
    (lambda form: form["coefficients"][0].__setitem__(7, 1e30), "coefficient 7"),
    (lambda form: form["coefficients"][0].__setitem__(7, "1"), "closed_form"),
    (lambda form: form["coefficients"][0].__setitem__(7, 0.5), "checksum"),
    (lambda form: form.update(version=2), "version 2")])
def test_a_damaged_manifest_is_refused(ltcfit, fitted, tmp_path, damage, cause):
    folder = shutil.copytree(fitted(*ANALYTIC), tmp_path / "table")
    manifest = manifest_of(folder)
    damage(manifest["closed_form"])
    (folder / "ltc.json").write_text(json.dumps(manifest))
    assert cause in ltcfit("check", folder, status=3).stderr


@pytest.mark.slow
def test_a_version_1_manifest_still_scores_the_same(ltcfit, root):
    metrics = ltcfit.metrics(root / "tests" / "fixtures" / "closed-form-1")
    assert metrics["light"] < 0.018 and metrics["lobe"] < 0.105 and metrics["albedo"] < 0.001


def test_an_old_formula_is_mended_as_it_becomes_textures(ltcfit, root, tmp_path):
    assert "Mended" in ltcfit("convert", root / "tests" / "fixtures" / "closed-form-1", "--format", "dds", "-o",
                              tmp_path).stdout


@pytest.mark.slow
def test_texels_made_from_it_are_regular(ltcfit, fitted, tmp_path):
    ltcfit("convert", fitted("--format", "analytic"), "--format", "dds", "-o", tmp_path)
    assert not any(ltcfit.json("check", tmp_path)["faults"].values())
