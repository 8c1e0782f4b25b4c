"""The demo, from the packed package. `python3 test_demo.py OUTPUT.jpg` draws the manual's picture of it."""
import json
import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from browser import NODE, new_folder, new_project, output_of
from PIL import Image

COMMAND = "node", "node_modules/ltcfit/demo/serve.js"


@contextmanager
def served():
    with subprocess.Popen(COMMAND, cwd=new_project({"three": "three"}), stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def shots(folder, width, height, shadings=("ours", "stock")):
    with served() as address:
        result = json.loads(output_of("node", NODE / "engines/demo.js", address, str(width), str(height),
                                      *(f"{name}={name}.png" for name in shadings), cwd=folder))
    assert result["errors"] == [] and all(request.startswith(address) for request in result["requests"])
    return [Image.open(folder / f"{name}.png").convert("RGB") for name in shadings]


def test_it_draws_the_room_both_ways_with_no_network(tmp_path):
    """The floor shows the screen's sun, and the wall glows round a tube. Stock has neither."""
    ours, stock = (np.array(picture, float) for picture in shots(tmp_path, 96, 54))
    for picture in ours, stock:
        assert 15 < picture.mean() < 128
    sun, glow = np.s_[38:42, 53:55, 1], np.s_[14:22, 77:80, 2]
    assert ours[sun].mean() > 1.3 * stock[sun].mean() and ours[glow].mean() > 2 * stock[glow].mean()


def test_it_serves_only_the_page_and_its_modules():
    fetch = build_opener(ProxyHandler({})).open
    with served() as address:
        assert fetch(address + "lib/three.js").headers["Content-Type"] == "text/javascript"
        for path in "three/package.json", "lib/../demo/main.js", "lib/absent.js":
            with pytest.raises(HTTPError, match="404"):
                fetch(address + path)


@pytest.mark.parametrize("engines, words, message", [({}, (), "npm install three"),
                                                     ({"three": "three"}, ("http",), "not a port")])
def test_it_says_why_it_cannot_start(engines, words, message):
    done = subprocess.run([*COMMAND, *words], cwd=new_project(engines), capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and message in done.stderr


if __name__ == "__main__":
    shots(new_folder(), 1200, 675, ["ours"])[0].save(sys.argv[1], quality=90, subsampling=0, optimize=True)
