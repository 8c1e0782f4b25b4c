#!/usr/bin/env python3
"""Prints data/addons/sheen_lobe.glsl, the lobe and albedo of the web engines' sheen as polynomials. Needs numpy."""
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
DEGREE = 4
LEAST_ROUGHNESS = 0.07

FUNCTION = """\
// Written by scripts/fit_sheen_lobe.py. Charlie sheen's lobe is W = [a 0 b; 0 c 0; 0 0 1]. This gives
// ln a, ln c, b and the fourth root of the albedo, for x = roughness and y = cos / (cos + roughness).
vec4 ltc_sheen_fit(float x, float y) {
    return %s;
}"""


def lobe_at(roughness: float, cosine: float) -> Array:
    """Over the plane p = L.xy / L.z, such a lobe is Student's distribution with two degrees of freedom. So the
    likeliest one is found by expectation and maximisation."""
    steps = (np.arange(96) + 0.5) / 96
    z, turn = np.meshgrid(steps**2, np.pi * steps)
    sine = np.sqrt(1 - z * z)
    light = np.stack([sine * np.cos(turn), sine * np.sin(turn), z])
    half = light + np.reshape([np.sqrt(1 - cosine**2), 0, cosine], (3, 1, 1))
    power = roughness**-2
    facets = (2 + power) / (2 * np.pi) * (1 - half[2] ** 2 / np.sum(half**2, 0)) ** (power / 2)
    weight = facets * z / (4 * (z + cosine - z * cosine)) * 4 * np.pi * np.sqrt(z) / z.size
    albedo = weight.sum()
    x, y = light[:2] / z
    a, c, b = 1.0, 1.0, 0.0
    for _ in range(60):
        pull = weight / albedo * 4 / (1 + (a * x + b) ** 2 + (c * y) ** 2)
        middle = np.average(x, weights=pull)
        a, c = np.sum(pull * (x - middle) ** 2) ** -0.5, np.sum(pull * y * y) ** -0.5
        b = -a * middle
    return np.array([np.log(a), np.log(c), b, albedo**0.25])


def horner(terms: list[str], variable: str) -> str:
    return f" + {variable} * (\n        ".join(terms) + ")" * (len(terms) - 1)


def main() -> None:
    steps = (1 - np.cos(np.linspace(0, np.pi, 20))) / 2
    roughness, cosine = (grid.ravel() for grid in np.meshgrid(LEAST_ROUGHNESS ** steps, steps))
    lobes = np.array([lobe_at(*point) for point in zip(roughness, cosine)])
    basis = np.stack([roughness**i * (cosine / (cosine + roughness)) ** j
                      for j in range(DEGREE + 1) for i in range(DEGREE + 1)], 1)
    weight = 0.02 + lobes[:, 3:] ** 2  # where there is no light, the shape hardly matters
    fitted = np.linalg.lstsq(basis * weight, lobes * weight, rcond=1e-5)[0].reshape(DEGREE + 1, DEGREE + 1, 4)
    rows = [horner([f"vec4({', '.join(f'{value:.3f}' for value in term)})" for term in row], "x") for row in fitted]
    print(FUNCTION % horner(rows, "y"))


if __name__ == "__main__":
    main()
