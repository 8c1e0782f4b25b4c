"""Integrals of BRDFs over the cases' rectangles, in doubles. It shares no code with the library.

A lobe is a function of the view and light, which are indexed [case, sample, axis] in the tangent frame. It gives
BRDF x |cosine| for each colour, and the density with which `draw` finds that light.
"""
import numpy as np

from cases import unit

SAMPLES = 1024
U = (np.arange(SAMPLES) + 0.5) / SAMPLES
V = np.arange(SAMPLES) * (5 ** 0.5 - 1) / 2 % 1


def dot(a, b):
    return np.sum(a * b, -1, keepdims=True)


def local(cases, name):
    axes = [cases["tangent"], np.cross(cases["normal"], cases["tangent"]), cases["normal"]]
    return np.einsum("anj,nj->na", np.float64(axes), cases[name])[:, None]


def dielectric(cosine, index):
    """Fresnel's equations for unpolarised light."""
    inside = np.sqrt(np.maximum(1 - (1 - cosine ** 2) / index ** 2, 0))
    return (((cosine - index * inside) / (cosine + index * inside)) ** 2
            + ((index * cosine - inside) / (index * cosine + inside)) ** 2) / 2


def schlick(cosine, f0, f90=1):
    return f0 + (f90 - f0) * (1 - cosine) ** 5


def f82(cosine, f0, tint):
    edge = 1 / 7
    dip = cosine * (1 - cosine) ** 6 / (edge * (1 - edge) ** 6)
    return schlick(cosine, f0) - dip * (1 - tint) * schlick(edge, f0)


class Ggx:
    """Reflection with height-correlated masking, or with an `index`, refraction with separable masking."""

    def __init__(self, alpha_x, alpha_y, fresnel=np.ones_like, index=None):
        alphas = np.broadcast_arrays(np.maximum(alpha_x, 3e-5), np.maximum(alpha_y, 3e-5), 1)
        self.stretch, self.fresnel, self.index = np.stack(alphas, -1).reshape(-1, 1, 3), fresnel, index

    def slant(self, w):
        """1 + 2 Lambda."""
        return np.linalg.norm(w * self.stretch, axis=-1, keepdims=True) / np.abs(w[..., 2:])

    def draw(self, view):
        """By the visible normals, which are a spherical cap once the surface is stretched."""
        stretched = unit(view * self.stretch)
        z = 1 - U * (1 + stretched[..., 2])
        cap = np.stack([np.sqrt(1 - z * z) * np.cos(2 * np.pi * V), np.sqrt(1 - z * z) * np.sin(2 * np.pi * V), z], -1)
        h = unit((cap + stretched) * self.stretch)
        cosine = dot(view, h)
        if self.index is None:
            return 2 * cosine * h - view
        return (cosine / self.index - np.sqrt(1 - (1 - cosine ** 2) / self.index ** 2)) * h - view / self.index

    def __call__(self, view, light):
        sum_ = view + light if self.index is None else -view - self.index * light
        h, side = unit(sum_), 1 if self.index is None else -1
        facing = (h[..., 2:] > 0) & (dot(view, h) > 0) & (side * dot(light, h) > 0)
        d = facing / (np.pi * self.stretch.prod(-1, keepdims=True) * dot(h / self.stretch, h / self.stretch) ** 2)
        jacobian = np.abs(dot(light, h)) / dot(sum_, sum_) * (1 if self.index is None else self.index ** 2)
        seen = d * np.abs(dot(view, h)) / view[..., 2:] * jacobian
        of_view, of_light = self.slant(view), self.slant(light)
        masking = 2 / (of_view + of_light) if self.index is None else 4 / ((1 + of_view) * (1 + of_light))
        value = seen * masking * (side * light[..., 2:] > 0) * self.fresnel(np.clip(dot(view, h), 1e-9, 1))
        return value, seen * 2 / (1 + of_view)


class Eon:
    """OpenPBR's diffuse lobe, with the exact albedo of its first bounce. At roughness 0 it is Lambert's."""

    def __init__(self, color, roughness):
        self.color, self.roughness = color, roughness
        self.a = 1 / (1 + (0.5 - 2 / (3 * np.pi)) * roughness)

    def loss(self, z):
        sine = np.sqrt(np.maximum(1 - z * z, 0))
        g = sine * (np.arccos(np.minimum(z, 1)) - sine * z) + 2 / 3 * (sine / z * (1 - sine ** 3) - sine)
        return 1 - self.a * (1 + self.roughness * g / np.pi)

    def draw(self, view):
        disk = np.sqrt(U) * [np.cos(2 * np.pi * V), np.sin(2 * np.pi * V)]
        return np.broadcast_to(np.stack([*disk, np.sqrt(1 - U)], -1), (len(view), SAMPLES, 3))

    def __call__(self, view, light):
        z, s = np.maximum(light[..., 2:], 1e-9), dot(view[..., :2], light[..., :2])
        first = self.color * self.a * (1 + self.roughness * np.where(s > 0, s / np.maximum(z, view[..., 2:]), s))
        mean = self.a * (1 + (2 / 3 - 28 / (15 * np.pi)) * self.roughness)
        later = self.color ** 2 * mean / (1 - self.color * (1 - mean))
        return (first + later * self.loss(z) * self.loss(view[..., 2:]) / (1 - mean + 1e-12)) * z / np.pi, z / np.pi


def albedo(cases, lobe):
    view = unit(local(cases, "view"))
    value, density = lobe(view, lobe.draw(view))
    return np.mean(value / np.maximum(density, 1e-300), 1)


def reflected(cases, lobe):
    """Draws from the lobe and from the two-sided rectangle, weighed by the power heuristic. The rectangle's count for
    more, as they meet no edge."""
    view, (center, u, v) = unit(local(cases, "view")), (local(cases, name) for name in ("center", "u", "v"))
    normal, total = np.cross(u, v), 0
    on_light = unit(center + (2 * U[:, None] - 1) * u + (2 * V[:, None] - 1) * v)
    for light in (on_light, lobe.draw(view)):
        reach = dot(center, normal) / dot(light, normal)
        offset = light * reach - center
        hits = (reach > 0) & (np.maximum(abs(dot(np.cross(offset, v), normal)), abs(dot(np.cross(u, offset), normal)))
                              <= dot(normal, normal))
        of_light = reach ** 2 / (4 * np.abs(dot(light, normal)))
        value, of_lobe = lobe(view, light)
        own = of_light if light is on_light else of_lobe / 16
        total = total + np.mean(hits * value * own / (of_light ** 2 + of_lobe ** 2 / 16), 1)
    return total
