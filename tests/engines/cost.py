#!/usr/bin/python3
"""What the add-ons cost beside the stock engines, on a bumpy floor that has nothing but area lights.

cost.py browser [ENGINE...]   the CPU time of compiling and of a frame in Chromium, which draws with SwiftShader
cost.py record FOLDER         keeps the engines' WebGL draws in FOLDER
cost.py replay FOLDER         repeats those at 1920 x 1080 on EGL's first device; this needs no browser
"""
import gzip
import json
import sys
import time
from pathlib import Path

import numpy as np
from browser import run
from replay import Replay, Screen
from scenes import ORIGIN, Scene, facing, floor, unit

ENGINES = {"three.js": ("threejs", {}), "three.js, nodes": ("threejs_nodes", {}), "Babylon.js": ("babylon", {}),
           "PlayCanvas": ("playcanvas", {})}
PLAIN = {"color": (0.6, 0.2, 0.1), "metalness": 0.5, "roughness": 0.4}
COATED = {**PLAIN, "clearcoat": 1, "clearcoatRoughness": 0.2}
LAYERS = {"brushed": {**PLAIN, "anisotropy": 0.6},
          "sheen": {**PLAIN, "sheen": 1, "sheenColor": (1, 1, 1), "sheenRoughness": 0.5}}
HALF_WIDTHS = {"small": 0.1, "medium": 0.8, "large": 2}  # of lights that are 3.7 from the floor's middle


def shot(count, size, materials):
    half = HALF_WIDTHS[size]
    lights = [facing((3 * np.cos(turn), 2.2, 3 * np.sin(turn)), ORIGIN, half, 0.6 * half)
              for turn in np.arange(count) * 2 * np.pi / count - 1.4]
    job = Scene(floor, (0, 3, 3), (0, 0, 0.3), 30, lights[0], 32, 18, tuple(lights[1:])).job(materials)
    job["normals"] = unit(np.sin(3 * np.array(job["points"])) * [0.2, 0, 0.2] + [0, 1, 0]).tolist()
    return job


def print_row(name, stock, ours):
    print(f"| {name} | {stock:.3g} | {ours:.3g} | {ours / stock:.2f} |", flush=True)


def browser(*engines):
    """A first picture's time, less the next one's, is that of compiling. Another material warms the browser up."""
    frames = 3
    print("| | Stock, s | With the add-on, s | Ratio |\n|---|--:|--:|--:|")
    for name in engines or ENGINES:
        driver, job = ENGINES[name]
        # WebGL has too few uniform buffers for 16 lights in Babylon.js, and PlayCanvas has one shader for any number.
        used = {"babylon": (1, 1, 8), "playcanvas": (1, 8)}.get(driver, (1, 1, 8, 16))
        shots = [shot(count, "medium", [PLAIN if i else COATED] * 2) for i, count in enumerate(used)]
        shots += [{**shot(8, size, [PLAIN] * (1 + frames)), "width": 640, "height": 360} for size in HALF_WIDTHS]
        results = [run(driver, shots, addon=addon, timed=True, **job) for addon in (False, True)]
        assert not any(result["errors"] for result in results)
        seconds = np.diff([result["seconds"] for result in results])
        for i, count in enumerate(used[1:], 1):
            print_row(f"{name}: compiling for {count} lights", *seconds[:, 2 * i] - seconds[:, 2 * i + 1])
        for size, times in zip(HALF_WIDTHS, np.split(seconds[:, 2 * len(used):], len(HALF_WIDTHS), axis=1)):
            print_row(f"{name}: a frame of 8 {size} lights", *np.median(times[:, 1:], axis=1))


def record(folder):
    draws = {}
    for name, (driver, job) in ENGINES.items():
        shots = {f"{count} {size}": shot(count, size, [PLAIN]) for count in (8, 1) for size in HALF_WIDTHS}
        if driver == "threejs":
            shots |= {f"8 {size}, {layer}": shot(8, size, [LAYERS[layer]]) for layer in LAYERS for size in HALF_WIDTHS}
        for addon in False, True:
            result = run(driver, list(shots.values()), addon=addon, record=True, **job)
            for lights, draw, picture in zip(shots, result["recorded"], result["pictures"], strict=True):
                draws.setdefault(f"{name}: {lights}", []).append({**draw, "mean": np.mean(picture)})
    with gzip.open(Path(folder) / "draws.json.gz", "wt") as file:
        json.dump(draws, file)


def replay(folder, width=1920, height=1080, frames=2):
    screen, compiling = Screen(int(width), int(height)), {}
    print(screen.renderer(), "\n\n| | Stock, ms | With the add-on, ms | Ratio |\n|---|--:|--:|--:|")
    for name, draws in json.load(gzip.open(Path(folder) / "draws.json.gz")).items():
        replays = []
        for draw in draws:
            start = time.perf_counter()
            replays.append(Replay(screen, draw))
            replays[-1].milliseconds(1)
            compiling.setdefault(name, []).append(1000 * (time.perf_counter() - start))
            assert abs(screen.colours().mean() / draw["mean"] - 1) < 0.05, f"{name} is not the browser's picture"
        print_row(name, *np.min([[each.milliseconds(int(frames)) for each in replays] for _ in range(3)], axis=0))
    for name, times in compiling.items():
        if "8 small" in name:  # the first draw of its program
            print_row(name.replace("8 small", "compiling for 8 lights"), *times)


if __name__ == "__main__":
    {"browser": browser, "record": record, "replay": replay}[sys.argv[1]](*sys.argv[2:])
