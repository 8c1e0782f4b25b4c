"""The three-channel sheen layout of OpenPBR's fuzz."""
import json
import re
import subprocess

import numpy as np
import pytest

TARGET = ("--target", "openpbr-fuzz")
CHARLIE = (*TARGET, "--brdf", "charlie")
QUICK = ("--points", 256, "--samples", 256)


def texels_of(path):
    """[roughness][cos theta][a, b, albedo] from source code."""
    text = re.sub(r"//.*", "", path.read_text()).split("=", 1)[1]
    return np.array(re.findall(r"-?\d+\.\d*(?:e[-+]\d+)?|\de[-+]\d+", text), float).reshape(32, 32, 3)


def test_the_published_formula_on_our_texels_gives_our_light(ltcfit, fitted):
    a, b, albedo = texels_of(fitted(*CHARLIE) / "openpbr_fuzz_ltc.h")[20, 10]
    x, y = np.meshgrid(*[(np.arange(200) + 0.5) / 200] * 2)
    points = np.stack([x + 0.5, y, np.ones_like(x)])
    turned = np.stack([a * points[0] + b * points[2], a * points[1], points[2]])
    expected = albedo * np.mean(a * a * turned[2] / np.pi / (turned ** 2).sum(0) ** 2)
    shaded = ltcfit.json("shade", fitted(*CHARLIE), "--roughness", 20 / 31, "--cos-theta", 10 / 31,
                         "--polygon", "0.5,0,1 0.5,1,1 1.5,1,1 1.5,0,1")
    assert shaded["ltc"] == pytest.approx(expected, rel=1e-3)


def test_the_header_and_the_shader_take_yy_from_xx(fitted, run, tmp_path):
    folder = fitted(*CHARLIE, "--format", "h")
    (tmp_path / "main.c").write_text('#include <stdio.h>\n#include "ltc.h"\nint main(void) {\n'
                                     "    ltc_lobe lobe = ltc_lookup(20 / 31.f, 10 / 31.f);\n"
                                     '    for (int i = 0; i < 9; i++) printf("%g ", lobe.w[i]);\n}\n')
    run("cc", "-I", folder, tmp_path / "main.c", "-o", tmp_path / "main", "-lm")
    a, b, _ = texels_of(fitted(*CHARLIE) / "openpbr_fuzz_ltc.h")[20, 10]
    assert np.allclose(np.array(run(tmp_path / "main").split(), float), [a, 0, b, 0, a, 0, 0, 0, 1], atol=1e-4)
    assert "vec3(0.0, t1.x, 0.0)" in (folder / "ltc.glsl").read_text()


@pytest.mark.slow
def test_three_channels_are_recognised_in_either_order_of_axes(ltcfit, fitted, tmp_path):
    texels = texels_of(fitted(*CHARLIE) / "openpbr_fuzz_ltc.h")
    expected = ltcfit.metrics(fitted(*CHARLIE), *QUICK)["lobe"]
    for array in texels, texels.swapaxes(0, 1):
        np.save(tmp_path / "sheen.npy", np.ascontiguousarray(array))
        result = ltcfit.json("check", tmp_path / "sheen.npy", "--brdf", "charlie", *QUICK)
        assert result["table"]["layout"] == "openpbr-fuzz"
        assert result["metrics"]["lobe"] == pytest.approx(expected, rel=1e-3)
    stated = ltcfit.json("check", tmp_path / "sheen.npy", "--brdf", "charlie", "--from", TARGET[1], *QUICK, status=1)
    assert stated["mistakes"] == ["swapped-axes"]


def test_a_specular_brdf_is_refused(ltcfit, tmp_path):
    assert "holds sheen" in ltcfit("fit", *TARGET, "--brdf", "ggx", "-o", tmp_path / "out", status=2).stderr


@pytest.mark.slow
def test_the_target_fits_volumetric_sheen(fitted):
    assert json.loads((fitted(*TARGET) / "ltc.json").read_text())["brdfs"][0]["name"] == "sheen-volume"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ltc_table_sheen_volume.npy", "ltc_table_sheen_volume.cpp"])
def test_the_published_table_is_read(ltcfit, peers, name):
    done = subprocess.run([ltcfit.path, "check", peers / "sheen" / name, "--json", *map(str, QUICK)],
                          capture_output=True)
    result = json.loads(done.stdout)
    assert result["table"]["layout"] == "openpbr-fuzz" and result["mistakes"] == []
    assert result["brdf"]["name"] == "sheen-volume" and result["metrics"]["albedo"] < 0.01
    assert result["metrics"]["lobe"] < 0.15
