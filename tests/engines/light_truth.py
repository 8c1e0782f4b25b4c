"""Ground truth for tubes and pictures, beside truth.py's for rectangles, disks and spheres."""
from dataclasses import dataclass
from functools import cache

import numpy as np
import truth
from scenes import unit
from truth import S, T, dot


@dataclass(frozen=True)
class Picture:
    """Each channel of a texel is off or at one level. `source` is the kind of texture, or None for no texture."""
    source: str
    pattern: int
    level: int = 188  # in sRGB

    def mask(self):
        """[row from the top, column, channel]: a dot, a slanted edge and stripes, unless the texture has one colour."""
        if self.source in (None, "target"):
            return np.array([[[True, not self.pattern, True]]])
        y, x = np.mgrid[:12, :20]
        return np.roll(np.dstack([np.hypot(x - 5, y - 3) < 3, x + 2 * y > 22, x % 10 < 4]), self.pattern, -1)

    def radiance(self):
        return ((self.level / 255 + 0.055) / 1.055) ** 2.4 if self.source else 1

    def job(self):
        height, width, _ = self.mask().shape
        rgba = np.dstack([self.mask() * self.level, np.full((height, width), 255)])
        return {"source": self.source, "width": width, "height": height, "bytes": rgba.ravel().tolist()}


class Masked(truth.Lighting):
    """The part of a rectangle that a mask leaves. Its top left corner is at center - u + v."""

    def __init__(self, scene, mask):
        self.mask = mask
        super().__init__(scene)

    def density_of(self, directions):
        normal = np.cross(self.u, self.v)
        offset = (dot(self.center, normal) / dot(directions, normal))[..., None] * directions - self.center
        row, column = (np.clip((1 + dot(offset, edge) / dot(edge, edge)) / 2 * count, 0, count - 1).astype(int)
                       for edge, count in zip((-self.v, self.u), self.mask.shape))
        return super().density_of(directions) * self.mask[row, column]


class Tube(truth.Lighting):
    """A cylinder along u, of radius |v|, with shining ends. Its samples are spread evenly over its whole surface."""

    def __init__(self, scene):
        self.reach, self.radius = np.linalg.norm(scene.light.u), np.linalg.norm(scene.light.v)
        super().__init__(scene)
        along = (2 * S - 1) * (self.reach + self.radius / 2)
        past = np.maximum(abs(along) - self.reach, 0) / (self.radius / 2)
        axis, ring = unit(self.u), self.v * np.cos(2 * np.pi * T)[:, None]
        ring = ring + np.cross(axis, self.v) * np.sin(2 * np.pi * T)[:, None]
        points = (self.center + axis * np.clip(along, -self.reach, self.reach)[:, None]
                  + ring * np.sqrt(1 - past)[:, None])
        self.samples = unit(points)
        normals = np.where(past[:, None] > 0, axis * np.sign(along)[:, None], unit(ring))
        self.density = self.density_of(self.samples) * (dot(normals, points) < 0)

    def density_of(self, directions):
        """A ray enters the tube where it has entered both the endless cylinder and the slab between its ends."""
        axis = unit(self.u)
        ahead, across, off = dot(directions, axis), np.cross(directions, axis), np.cross(self.center, axis)
        a, b = dot(across, across), dot(across, off)
        root = np.sqrt(np.maximum(b * b - a * (dot(off, off) - self.radius**2), 0))
        near, far = ((dot(self.center, axis) + side * self.reach * np.sign(ahead)) / ahead for side in (-1, 1))
        enters, leaves = np.maximum((b - root) / a, near), np.minimum((b + root) / a, far)
        cosine = np.maximum(np.where(enters == near, abs(ahead), root / self.radius), 1e-30)
        area = 2 * np.pi * self.radius * (2 * self.reach + self.radius)
        return np.where((enters > 0) & (enters < leaves), enters**2 / (area * cosine), 0)


@cache
def channels_of(scene):
    """The lighting of red, green and blue, and the radiance."""
    light = scene.light
    radiance = np.multiply(light.color, light.intensity)
    if light.picture:
        masks = np.moveaxis(light.picture.mask(), -1, 0)
        return [Masked(scene, mask) for mask in masks], radiance * light.picture.radiance()
    return 3 * [Tube(scene) if light.shape == "tube" else truth.lighting_of(scene)], radiance


def reflected(scene, material):
    channels, radiance = channels_of(scene)
    colours = {lighting: truth.threejs(lighting, material) for lighting in set(channels)}
    return np.stack([colours[lighting][:, k] for k, lighting in enumerate(channels)], -1) * radiance


def seen_directly(scene):
    """For a scene whose surface lies at the eye."""
    channels, radiance = channels_of(scene)
    return np.hstack([lighting.density_of(-lighting.view) > 0 for lighting in channels]) * radiance
