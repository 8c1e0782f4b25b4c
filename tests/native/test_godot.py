"""Godot itself, with ltc.glsl unedited as a shader include, against ground truth."""
import json
import shutil
from pathlib import Path

import numpy as np
import truth
from programs import read_dds
from scenes import SCENES

MATERIALS = [{"color": (1, 1, 1), "metalness": 1, "roughness": roughness} for roughness in (0.2, 0.5, 0.8)]
SHOTS = [(scene, MATERIALS) for scene in SCENES.values()]

# Each row of `cases` is one pixel, whose four bytes hold the float that it reflects.
SHADER = """shader_type canvas_item;
render_mode blend_disabled, unshaded;
#include "ltc.gdshaderinc"
uniform sampler2D table_1 : filter_linear, repeat_disable;
uniform sampler2D table_2 : filter_linear, repeat_disable;
uniform sampler2D cases : filter_nearest;

void fragment() {
    vec4 c[5];
    for (int i = 0; i < 5; i++) {
        c[i] = texelFetch(cases, ivec2(i, int(FRAGCOORD.y)), 0);
    }
    LtcSurface glossy = ltc_surface(table_1, table_2, c[0].xyz, c[1].xyz, c[0].w, vec3(1.0), vec3(1.0));
    COLOR = unpackUnorm4x8(floatBitsToUint(ltc_rect(glossy, c[2].xyz, c[3].xyz, c[4].xyz, false).r));
}
"""


def cases_of(scene, material):
    seen, light = scene.seen(), scene.light
    rows = np.full((len(seen["points"]), 5, 4), material["roughness"])
    for i, vector in enumerate((seen["normals"], seen["views"], light.center - seen["points"], light.u, light.v)):
        rows[:, i, :3] = vector
    return rows


def test_the_shader_works_as_an_include(run_unstable, fitted, tmp_path):
    rows = [cases_of(scene, material) for scene, materials in SHOTS for material in materials]
    images = {"cases": np.concatenate(rows), **{f"table_{i}": read_dds(fitted() / f"ltc_{i}.dds")[0] for i in (1, 2)}}
    for name, image in images.items():
        image.astype(np.float32).tofile(tmp_path / name)
    (tmp_path / "job.json").write_text(json.dumps({
        "images": {name: image.shape[1::-1] for name, image in images.items()}, "size": (2, len(images["cases"]))}))
    (tmp_path / "project.godot").write_text("config_version=5\n")
    (tmp_path / "lit.gdshader").write_text(SHADER)
    shutil.copy(fitted() / "ltc.glsl", tmp_path / "ltc.gdshaderinc")
    shutil.copy(Path(__file__).with_name("draw_in_godot.gd"), tmp_path)
    run_unstable(tmp_path, "godot", "--rendering-driver", "opengl3", "--audio-driver", "Dummy", "--quit-after", 20,
                 "--script", "draw_in_godot.gd")
    pixels = np.fromfile(tmp_path / "pixels", np.float32).reshape(-1, 2)[:, :1].repeat(3, 1)
    errors = truth.errors(np.split(pixels, np.cumsum(list(map(len, rows)))[:-1]), truth.plain, SHOTS)
    print(f"mean {errors.mean():.4f}, worst {errors.max():.4f}")
    assert errors.mean() <= 0.02
