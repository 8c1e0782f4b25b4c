#!/usr/bin/python3
"""Draws the manual's picture of three.js, and prints each panel's error: picture.py OUTPUT.png."""
import sys
from dataclasses import replace

import numpy as np
import truth
from browser import draw
from PIL import Image, ImageDraw
from scenes import Light, Scene, ball, floor

WIDTH, HEIGHT = 440, 264
LIGHT = Light((-3.4, 1.9, -1.2), (0.55, 0, -1.2), (0, 1.1, 0), intensity=11)
OBJECTS = {
    floor: {"color": (0.03, 0.035, 0.05), "metalness": 0, "roughness": 0.4},
    ball((-1, 0.5, -0.9), 0.5): {"color": (1, 0.71, 0.29), "metalness": 1, "roughness": 0.8},
    ball((0.2, 0.5, -0.2), 0.5): {"color": (0.8, 0.82, 0.85), "metalness": 1, "roughness": 0.25, "anisotropy": 0.7},
    ball((1.4, 0.5, 0.5), 0.5): {"color": (0, 0, 0), "metalness": 0, "roughness": 1, "specularIntensity": 0,
                                 "sheen": 1, "sheenColor": (1, 0.15, 0.3), "sheenRoughness": 0.6},
}
SHOTS = [(Scene(surface, (0.9, 1.9, 4.6), (0.15, 0.2, 0), 28, LIGHT, WIDTH, HEIGHT,
                hidden_by=tuple(OBJECTS.keys() - {surface})), material)
         for surface, material in OBJECTS.items()]


def integrated(scene, material, parts=200):
    """In parts, to bound the memory."""
    pieces = (truth.Lighting(replace(scene, part=(i, parts))) for i in range(parts))
    return np.concatenate([truth.threejs(piece, material) for piece in pieces]) * LIGHT.intensity


def panel(layers):
    pixels = np.zeros((HEIGHT, WIDTH, 3))
    for (scene, _), colours in zip(SHOTS, layers):
        pixels[tuple(scene.seen()["pixels"].T)] = colours
    return pixels


def main(output):
    shots = [(scene, [material]) for scene, material in SHOTS]
    panels = {"stock three.js": panel(draw("threejs", shots)),
              "with the add-on": panel(draw("threejs", shots, addon=True)),
              "ground truth": panel([integrated(*shot) for shot in SHOTS])}
    picture = Image.new("RGB", (3 * (WIDTH + 4) - 4, HEIGHT), "white")
    for i, (name, pixels) in enumerate(panels.items()):
        print(name, round(truth.error(pixels, panels["ground truth"]), 3))
        picture.paste(Image.fromarray(np.uint8(255 * (1 - np.exp(-pixels)) ** (1 / 2.2))), (i * (WIDTH + 4), 0))
        ImageDraw.Draw(picture).text((i * (WIDTH + 4) + 8, 6), name)
    picture.save(output, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
