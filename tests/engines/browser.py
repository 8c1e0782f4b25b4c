"""Draws scenes in Chromium as a user's app would: from the packed package, in a Vite project, minified."""
import atexit
import json
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
NODE = ROOT / "tests/node"
PACKAGES = {"threejs": "three", "babylon": "@babylonjs/core", "playcanvas": "playcanvas"}
ENTRIES = {"threejs": "ltcfit/three", "threejs_nodes": "ltcfit/three/webgpu", "babylon": "ltcfit/babylon",
           "playcanvas": "ltcfit/playcanvas"}
PAGE = """<!doctype html><meta charset="utf-8"><canvas></canvas>
<script type="module">import { draw } from "./src/%s.js"; globalThis.draw = draw;</script>"""


def target_of(driver):
    return driver.split("_")[0]


def output_of(*words, cwd=None):
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@cache
def scratch():
    return tempfile.TemporaryDirectory(prefix="ltcfit-")


def new_folder():
    return Path(tempfile.mkdtemp(dir=scratch().name))


@cache
def empty_project():
    """With the package installed from its tarball, and no engine."""
    folder = new_folder()
    (folder / "package.json").write_text('{"type": "module"}')
    tarball = output_of("npm", "pack", "--offline", "--silent", ROOT / "data/web", cwd=folder).strip()
    output_of("npm", "install", "--offline", "--no-audit", "--no-fund", tarball, cwd=folder)
    return folder


def new_project(engines):
    """`engines` maps each package's name to the folder of tests/node/node_modules that stands for it."""
    folder = shutil.copytree(empty_project(), new_folder() / "project")
    for name, version in engines.items():
        link = folder / "node_modules" / name
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(NODE / "node_modules" / version)
    return folder


@cache
def site(driver, version=None, copied=None, table=None):
    """A driver of tests/node/engines, built with a version of its engine. It imports the add-on from the package, or
    else from a copy of the folder `copied`. three.js gets its own table from the folder `table`."""
    package = PACKAGES[target_of(driver)]
    folder = new_project({package: version or package})
    shutil.copytree(NODE / "engines", folder / "src")
    (folder / "index.html").write_text(PAGE % driver)
    aliases = {}
    if copied:
        entry = "area-lights-webgpu.js" if driver == "threejs_nodes" else "area-lights.js"
        aliases[ENTRIES[driver]] = str(shutil.copytree(copied, folder / "copied") / entry)
    if table:
        module = shutil.copy(Path(table) / "RectAreaLightTexturesLib.js", folder)
        aliases = {place + "/RectAreaLightTexturesLib.js": module for place in (".", "three/addons/lights")}
    output_of("node", NODE / "engines/build.js", folder, json.dumps(aliases))
    return folder / "dist"


@cache
def chromium():
    process = subprocess.Popen(["node", NODE / "engines/run.js"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                               text=True)
    atexit.register(process.communicate)
    return process


def run(driver, scenes, version=None, copied=None, **job):
    """What run.js answers. `job` holds the driver's switches."""
    built = site(driver, version, copied, job.get("table") if target_of(driver) == "threejs" else None)
    print(json.dumps({**job, "site": built, "scenes": scenes}, default=str), file=chromium().stdin, flush=True)
    result = json.loads(chromium().stdout.readline())
    assert "failure" not in result, result["failure"]
    assert all(address.startswith("/") for address in result["requests"])
    assert not (job.get("addon") and any(address.endswith(".bin") for address in result["requests"]))
    return result


def draw(driver, shots, **job):
    """Draws (scene, materials) pairs. Returns RGB pixels for each material of each scene; a NaN stays one."""
    result = run(driver, [scene.job(materials) for scene, materials in shots], **job)
    assert result["errors"] == [], result["errors"][0][:4000]
    return [np.array(picture, float) for picture in result["pictures"]]
