"""Ogre itself, with our table and our instruction carried out on its own shader, against ground truth."""
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import truth
from engine_functions import instruction
from scenes import SCENES

FUNCTION = "ltcfit_rect_specular.glsl"
MATERIALS = {"metal": {"color": (1, 1, 1), "metalness": 1}, "dielectric": {"color": (0, 0, 0), "metalness": 0}}
ROUGHNESSES = (0.2, 0.35, 0.5, 0.65, 0.8, 1)


def shots(roughness_of=lambda roughness: roughness):
    materials = [{**material, "roughness": roughness_of(roughness)}
                 for material in MATERIALS.values() for roughness in ROUGHNESSES]
    return [(scene, materials) for scene in SCENES.values()]


def install(folder, library):
    for name in "ltc_1.dds", "ltc_2.dds", FUNCTION:
        shutil.copy(folder / name, library)
    (block,) = instruction((folder / FUNCTION).read_text())
    shader, count = re.subn(r"^ +scol = .*\n", block, (library / "RTSLib_LTC.glsl").read_text(), flags=re.M)
    assert count == 1
    (library / "RTSLib_LTC.glsl").write_text(f'#include "{FUNCTION}"\n{shader}')


@pytest.fixture
def draw(unstable, libraries, run_unstable, tmp_path_factory):
    """Draws with Ogre as it comes, or with what a folder of ours holds."""

    def pictures(wanted, ours=None):
        folder = tmp_path_factory.mktemp("ogre")
        (share,), (plugins,) = unstable.glob("usr/share/OGRE-*"), libraries.glob("OGRE-*")
        shutil.copytree(share / "Media", folder / "Media")
        if ours:
            install(ours, folder / "Media" / "RTShaderLib")
        (folder / "job.json").write_text(json.dumps([scene.job(materials) for scene, materials in wanted]))
        run_unstable(folder, "python3", Path(__file__).with_name("draw_in_ogre.py"), plugins, folder / "Media",
                     "job.json", "pictures.json")
        return [np.array(picture) for picture in json.loads((folder / "pictures.json").read_text())]

    return pictures


def assert_halves_the_error(stock, ours):
    errors = np.array([truth.errors(pictures, truth.plain, shots()) for pictures in (stock, ours)])
    errors = errors.reshape(2, len(SCENES), len(MATERIALS), len(ROUGHNESSES))
    means, worst = errors.mean((1, 3)), errors.max((1, 3))
    print("stock, ours:", *(f"{name} mean {means[:, i].round(4)}, worst {worst[:, i].round(4)};"
                            for i, name in enumerate(MATERIALS)))
    assert (means[1] <= 0.5 * means[0]).all() and (worst[1] <= 0.5 * worst[0]).all()


def test_the_function_halves_the_error(draw, fitted):
    """Ogre reads its table at the square of the roughness. That is undone here, so that stock is at its best."""
    assert_halves_the_error(draw(shots(np.sqrt)), draw(shots(np.sqrt), fitted("--target", "ogre")))


def test_a_table_over_alpha_gives_the_materials_own_roughness(draw, fitted):
    over_alpha = fitted("--target", "ogre", "--axes", "alpha,sqrt-one-minus-cos")
    assert_halves_the_error(draw(shots()), draw(shots(), over_alpha))
