"""Floors and spheres under one light, as the point, normal and tangent that each pixel sees. y is up."""
from dataclasses import dataclass, replace

import numpy as np

UP = np.array([0.0, 1, 0])
WHITE = (1, 1, 1)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@dataclass(frozen=True)
class Light:
    """center + a u + b v, which shines along u x v. A sphere's radius is the length of u."""
    center: tuple
    u: tuple
    v: tuple
    shape: str = "rect"
    color: tuple = WHITE
    intensity: float = 1
    picture: tuple = None  # 2 x 2 RGBA bytes


def facing(center, target, half_width, half_height, **settings):
    normal = unit(np.subtract(target, center))
    u = unit(np.cross(UP, normal))
    return Light(center, tuple(u * half_width), tuple(np.cross(normal, u) * half_height), **settings)


def material(color, metalness, roughness, **layers):
    return {"color": color, "metalness": metalness, "roughness": roughness, **layers}


def floor(eye, rays):
    """The square |x|, |z| < 4 of y = 0. Returns the distance along each ray, or infinity, and the normals."""
    distance = -eye[1] / np.minimum(rays[:, 1], -1e-9)
    inside = np.abs(eye + distance[:, None] * rays).max(axis=1) < 4
    return np.where(inside, distance, np.inf), np.broadcast_to(UP, rays.shape)


def ball(center=(0, 0, 0), radius=1):
    def hit(eye, rays):
        nearest = rays @ (center - eye)
        inside = radius**2 - np.sum((center - eye) ** 2) + nearest**2
        distance = nearest - np.sqrt(np.maximum(inside, 0))
        return np.where(inside > 0, distance, np.inf), (eye + distance[:, None] * rays - center) / radius

    return hit


@dataclass(frozen=True)
class Scene:
    surface: object
    eye: tuple
    focus: tuple
    fov: float
    light: Light
    width: int = 24
    height: int = 16
    more_lights: tuple = ()  # rectangles, which ground truth leaves out
    hidden_by: tuple = ()  # other surfaces, which cover this one but cast no shadow
    part: tuple = (0, 1)  # keeps part i of n of the pixels
    mirrored: bool = False  # its texture coordinates
    has_tangents: bool = True
    back: bool = False  # shows the back of a two-sided surface

    def under(self, **changes):
        return replace(self, light=replace(self.light, **changes))

    def seen(self):
        """The camera, and what each pixel that shows the surface sees."""
        eye = np.array(self.eye, float)
        forward = unit(self.focus - eye)
        right = unit(np.cross(forward, UP))
        up = np.cross(right, forward)
        pixel = 2 * np.tan(np.radians(self.fov / 2)) / self.height
        pixels = np.argwhere(np.ones((self.height, self.width)))
        y, x = (pixels + 0.5 - [self.height / 2, self.width / 2]).T[:, :, None]
        rays = unit(forward + pixel * (x * right - y * up))
        distance, normals = self.surface(eye, rays)
        shown = np.all([distance < np.inf, *(distance < other(eye, rays)[0] for other in self.hidden_by)], axis=0)
        shown = np.array_split(np.flatnonzero(shown), self.part[1])[self.part[0]]
        return {"forward": forward, "right": right, "up": up, "pixel": pixel, "pixels": pixels[shown],
                "points": eye + distance[shown, None] * rays[shown], "normals": normals[shown], "views": -rays[shown],
                "tangents": unit(np.cross(normals[shown], [0.5, 0.3, 0.8]))}

    def job(self, materials):
        """What a driver of tests/node/engines needs to draw it once for each material."""
        return {"eye": self.eye, "focus": self.focus, "fov": self.fov, "width": self.width, "height": self.height,
                "lights": [vars(light) for light in (self.light, *self.more_lights)], "materials": materials,
                "mirrored": self.mirrored, "back": self.back,
                **{name: np.asarray(value).tolist() for name, value in self.seen().items()
                   if name != "tangents" or self.has_tangents}}


ORIGIN = (0, 0, 0)
SCENES = {
    "floor, grazing": Scene(floor, (0, 0.9, 5), (0, 0, 1), 20, Light((0.2, 0.9, -4.1), (1, 0, 0), (0, 0.7, 0))),
    "floor, panel": Scene(floor, (0, 3, 3), ORIGIN, 40, facing((0.3, 2.5, -2), (0, -3, 0), 0.7, 0.5)),
    "floor, strip": Scene(floor, (0, 2, 4), (0, 0, 0.5), 30, facing((0, 1.6, -4.2), (0.3, 1.6, 4), 2.5, 0.06)),
    "floor, wall": Scene(floor, (0, 2.2, 4), ORIGIN, 32, Light((0, 2.6, -4.3), (5, 0, 0), (0, 2.5, 0))),
    "sphere, softbox": Scene(ball(), (0, 0.5, 4), ORIGIN, 29, facing((2.4, 1.8, 1.5), ORIGIN, 1, 0.8), 22, 22),
    "sphere, rim": Scene(ball(), (0, 0.5, 4), ORIGIN, 29, facing((-2.2, 1, -2), ORIGIN, 0.8, 1.4), 22, 22),
}
# Where anisotropy and sheen are hardest: long lights close by, and a light that fills the sky.
HARD_SCENES = {
    "floor, low strip": Scene(floor, (0, 0.7, 1), (0, 0, 0), 40, Light((0, 0.5, -0.4), (1, 0, 0), (0, 0, 0.025))),
    "floor, window": Scene(floor, (0, 1.5, 3), ORIGIN, 40, Light((0, 1.5, -3), (2.5, 0, 0), (0, 0.75, 0))),
    "floor, long strip": Scene(floor, (1, 1.5, 3), ORIGIN, 40, Light((0, 1, -1), (0.05, 0, 0), (0, 0, 3))),
    "sphere, ceiling": Scene(ball(), (0, 0.5, 4), ORIGIN, 29, Light((0, 1.5, 0), (4, 0, 0), (0, 0, 4)), 22, 22),
}
