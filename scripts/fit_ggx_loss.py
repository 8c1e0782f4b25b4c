#!/usr/bin/env python3
"""Prints src/brdf/ggx_loss.h, a fit of the energy that single-scattering GGX loses. Needs numpy."""
import numpy as np
from numpy.polynomial.chebyshev import cheb2poly, chebvander
from numpy.polynomial.legendre import leggauss
from numpy.typing import NDArray

Array = NDArray[np.float64]
TERMS = 10

HEADER = """\
/* Written by scripts/fit_ggx_loss.py. With r = 2 roughness - 1, t = z (1 + alpha) / (z + alpha) and
 * x = 2 t - 1, height-correlated GGX seen at the cosine z loses
 *
 *     (alpha / (z + alpha))^2 t sum series[j][k] x^j r^k
 *
 * of its energy. The cosine-weighted mean of this is alpha^2 sum (mean[0][k] + mean[1][k] ln alpha)
 * r^k. */
#pragma once

#define LTC_LOSS_TERMS %d

static const float ltc_loss_series[LTC_LOSS_TERMS][LTC_LOSS_TERMS] = %s;

static const float ltc_mean_loss_series[2][LTC_LOSS_TERMS] = %s;"""


def gauss(count: int) -> tuple[Array, Array]:
    nodes, weights = leggauss(count)
    return (nodes + 1) / 2, weights / 2


def basis(x: Array) -> Array:
    return np.asarray(chebvander(2 * x - 1, TERMS - 1))


def loss(alpha: float, z: float, u: Array, weights: Array) -> float:
    """1 - albedo, over facet slopes in polar form out to where they reflect into the horizon."""
    sine = np.sqrt(1 - z * z)
    lean = sine * np.cos(np.pi * np.concatenate([u, 1 + u]) / 2)[:, None]
    span = np.arcsinh((lean + np.sqrt(lean * lean + z * z)) / (z * alpha))
    slope = np.sinh(span * u)  # over alpha
    facing = z + alpha * slope * lean
    light = np.maximum(2 * facing / (1 + (alpha * slope) ** 2) - z, 0)
    masking = z * np.sqrt(light ** 2 + alpha ** 2 * (1 - light ** 2)) + light * np.hypot(z, alpha * sine)
    integrand = 2 * slope * span / np.cosh(span * u) ** 3 * 2 * facing * light / masking
    return float(1 - np.concatenate([weights, weights]) / 2 @ integrand @ weights)


def main() -> None:
    rule = gauss(96)
    roughness, t = 0.02 + 0.98 * gauss(40)[0], gauss(48)[0]
    alpha = roughness[:, None] ** 2
    z = t * alpha / (1 + alpha - t)
    shape = (alpha / (z + alpha)) ** 2 * t
    losses = np.array([[loss(a, cosine, *rule) for cosine in row] for a, row in zip(alpha[:, 0], z)])
    # The error counts mostly as it is, and a little in proportion, which keeps small losses positive.
    weight = 1 / np.sqrt(shape + 0.01 * t)
    design = np.einsum("rt,tj,rk->rtjk", shape * weight, basis(t), basis(roughness)).reshape(shape.size, -1)
    series = np.linalg.lstsq(design, (losses * weight).ravel(), rcond=None)[0].reshape(TERMS, TERMS)

    roughness = 0.005 + 0.995 * gauss(80)[0]
    alpha = roughness[:, None] ** 2
    span = np.log1p(1 / alpha)
    z = alpha * np.expm1(span * rule[0])
    t = z * (1 + alpha) / (z + alpha)
    fitted = t * np.einsum("rtj,jk,rk->rt", basis(t), series, basis(roughness))
    mean = (2 * fitted * z * span / (z + alpha)) @ rule[1]
    design = np.hstack([basis(roughness), basis(roughness) * np.log(alpha)]) / mean[:, None]
    mean_series = np.linalg.lstsq(design, np.ones_like(mean), rcond=1e-5)[0].reshape(2, TERMS)
    powers = np.array([np.pad(cheb2poly(np.eye(k + 1)[k]), (0, TERMS - 1 - k)) for k in range(TERMS)])
    print(HEADER % (TERMS, initialiser(powers.T @ series @ powers), initialiser(mean_series @ powers)))


def initialiser(rows: Array) -> str:
    return "{\n" + "".join("    {" + ", ".join(f"{c:.7f}f" for c in row) + "},\n" for row in rows) + "}"


if __name__ == "__main__":
    main()
