#!/usr/bin/python3
"""Draws the manual's picture of shadows in three.js: shadow_picture.py OUTPUT.png."""
import sys
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw
from test_shadows import ROOMS, draw, lamp, scene, share_of, truth

SIZE, ROWS = 400, slice(20, 330)
ROOM = replace(ROOMS["balls"], eye=(1.2, 2.3, 3.4), balls=ROOMS["balls"].balls[::2],
               boxes=(((0.35, 0, -0.8), (0.55, 1.1, -0.6)),))


def main(output):
    lamps = [{}, {"casts": False}, {"shape": "spot", "radius": 4}, {"shape": "spot", "intensity": 0}]
    scenes = [scene(ROOM, lamp(ROOM, texels=1024, **each)) for each in lamps]
    ours, unshadowed, *spot = draw("threejs_shadows", scenes, SIZE)
    arriving, lit, _ = truth(ROOM, SIZE)
    panels = {"a spot light's shadow": unshadowed * share_of(*spot), "ltcfit": ours,
              "ray traced": unshadowed * arriving / (lit + 1e-20)}
    shown = [np.pad((1 - np.exp(-70 * pixels[ROWS])) ** (1 / 2.2), ((0, 0), (0, 4)), constant_values=1)
             for pixels in panels.values()]
    picture = Image.fromarray(np.uint8(255 * np.hstack(shown)[:, :-4]))
    for i, name in enumerate(panels):
        ImageDraw.Draw(picture).text((i * (SIZE + 4) + 8, picture.height - 18), name, fill=0)
    picture.save(output, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
