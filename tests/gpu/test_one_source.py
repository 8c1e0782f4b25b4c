"""The library shades with the source that it writes for users."""
import json
import re
import shlex
import subprocess

import pytest

import cases as lights
from test_agreement import assert_agrees


def every_model(ltcfit):
    """Each built-in model with each of its choices, as --brdf takes them."""
    found = []
    for line in ltcfit("list", "brdfs").stdout.splitlines():
        name, choice = line.split()[0], re.search(r"--param (\w+)=[a-z-]+ \((.*)\)", line)
        found += [f"{name}:{choice[1]}={word}" for word in choice[2].split(", ")] if choice else [name]
    return found


@pytest.mark.parametrize("anisotropic", [False, True])
def test_every_model_agrees_with_mesa_under_every_shape(ltcfit, shade, table, anisotropic):
    models = {f"table{i}": model for i, model in enumerate(every_model(ltcfit)) if ("aniso" in model) == anisotropic}
    assert len(models) >= (1 if anisotropic else 22)
    folder = table("--brdf", ",".join(map("=".join, models.items())), "--size", "6", "--unchecked")
    for index, (role, model) in enumerate(models.items()):
        cases = lights.every_shape(1024, seed=12, roughness=(0.2, 1), side=-1 if "transmit" in model else 1)
        cases["table"] = index
        print(model, end=": ")
        assert_agrees(shade("gl", folder, cases), shade("c", folder, cases, brdf=role))


def test_one_edit_of_the_shader_changes_what_check_scores(ltcfit, run, root, build, fitted, tmp_path):
    """Repeats the steps of the build that follow from tuning.glsl, with a wrong constant in a copy of it."""
    commands = [shlex.split(line) for line in run("ninja", "-C", build, "-t", "commands", "tools/ltcfit").splitlines()]

    def repeat(mark, changes, *more):
        command, = (words for words in commands if mark in " ".join(words))
        run(*(next((new for end, new in changes.items() if word.endswith(end)), word) for word in command), *more,
            cwd=build)

    source = (root / "data/shaders/tuning.glsl").read_text()
    (tmp_path / "tuning.glsl").write_text(source.replace("LTC_MOST_OVER_READS = ", "LTC_MOST_OVER_READS = 0.1 * "))
    repeat("shader_to_cpp.py", {"tuning.glsl": tmp_path / "tuning.glsl", ".hpp": tmp_path / "shader_classes.hpp"})
    repeat("/shader.cpp", {".o": tmp_path / "shader.o", ".o.d": tmp_path / "shader.d"}, "-iquote", tmp_path, "-O0")
    repeat("-o tools/ltcfit ", {"tools/ltcfit": tmp_path / "ltcfit", "--as-needed": tmp_path / "shader.o"})

    words = ("check", fitted(), "--points", "256")
    before = ltcfit.json(*words)["metrics"]
    after = json.loads(subprocess.run([tmp_path / "ltcfit", *words, "--json"], capture_output=True).stdout)["metrics"]
    assert after["lobe"] == before["lobe"]
    assert after["light"] > 1.2 * before["light"]
