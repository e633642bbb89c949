#!/usr/bin/python3
"""Prints the coefficients of the resampling filters in src/dsp/prototypes.cpp and src/kernels/interpolate.cpp.

Each is a minimax design, found by linear programming. It needs NumPy and SciPy.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog  # type: ignore[import]

Array = NDArray[np.float64]


def minimax(rows: Array, targets: Array, tolerances: Array, exact: Array, exact_targets: Array) -> Array:
    """The x for which rows @ x is nearest the targets, in units of the tolerances, and `exact` @ x is met."""
    scaled, slack = rows / tolerances[:, None], -np.ones((len(rows), 1))
    bounds = targets / tolerances
    result = linprog(np.eye(rows.shape[1] + 1)[-1], np.block([[scaled, slack], [-scaled, slack]]),
                     np.concatenate([bounds, -bounds]), np.pad(exact, ((0, 0), (0, 1))), exact_targets, (None, None))
    print(f"// The worst error is {result.x[-1]:.2f} of its tolerance.")
    return np.array(result.x[:-1])


def polynomial_spectra(frequencies: Array, degree: int) -> Array:
    """Of the terms of a six-tap interpolator: each power of the offset from the middle, on each pair of taps."""
    offsets, weights = np.polynomial.legendre.leggauss(48)  # type: ignore[no-untyped-call]
    offsets, weights = offsets / 2, weights / 2
    return np.stack([2 * np.cos(2 * np.pi * np.outer(frequencies, pair + 0.5 - offsets)) @ (weights * offsets**power)
                     for power in range(degree + 1) for pair in range(3)], axis=1)


def interpolator(degree: int) -> Array:
    """After Niemitalo (2001): images are as low as they can be, and the passband is left to droop."""
    band = np.linspace(0, 0.36, 73)
    level = np.interp(band, [0, 0.26, 0.31, 0.36], [1, 1, 12, 600])  # The copy's filter has taken the top away.
    images = np.concatenate([whole + side * band for whole in range(1, 9) for side in (-1, 1)])
    droop = np.ones_like(band)
    for _ in range(3):
        terms = minimax(polynomial_spectra(images, degree), 0 * images, np.tile(1e-5 * level * droop, 16),
                        polynomial_spectra(np.zeros(1), degree), np.ones(1))
        droop = polynomial_spectra(band, degree) @ terms
    return terms


def low_pass(width: int, passband: float, stopband: float, ripple_db: list[float], stop_db: list[float],
             droop: Callable[[Array], Array] = np.ones_like) -> Array:
    """A cosine series over `width` frames. Frequencies are in cycles a frame.

    `ripple_db` is at 0.8 and 1 times the passband's edge, and `stop_db` at 1 and 1.4 times the stopband's.
    """
    orders = np.arange(int(stopband * width) + 5)
    passed, stopped = np.linspace(0, passband, 400), np.arange(stopband, stopband + 1.5, 0.08 / width)
    at = np.concatenate([passed, stopped])
    rows = (np.sinc(at[:, None] * width - orders) + np.sinc(at[:, None] * width + orders)) / 2
    rows *= droop(np.minimum(at, 0.5))[:, None]
    floor = 10 ** (-np.interp(stopped, [stopband, 1.4 * stopband], stop_db) / 20)
    ripple = 10 ** (np.interp(passed, [0.8 * passband, passband], ripple_db) / 20) - 1
    # It is 0 at its ends, and has a gain of 1 at 0 Hz.
    exact = np.stack([(-1.0) ** orders, rows[0]])
    return minimax(rows, 1.0 * (at <= passband), np.concatenate([ripple, floor]), exact, np.array([0.0, 1.0]))


def show(name: str, values: Array) -> None:
    print(f"{name}{{{', '.join(f'{value:.10g}' for value in values)}}}")


def main() -> None:
    terms = interpolator(5)
    show("Quintic", terms)

    def droop(frequencies: Array) -> Array:
        return np.array(polynomial_spectra(frequencies, 5) @ terms)

    show("kConversion", low_pass(54, 0.45, 0.55, [0.0005, 0.0095], [111, 114]))
    show("kPitchDown", low_pass(44, 17 / 72, 26.4 / 72, [0.0009, 0.0009], [95, 108], droop))
    show("kPitchUp", low_pass(45, 16 / 48 / 1.545 * 1.2, 28 / 48 / 1.545, [0.0009, 0.0009], [90, 108], droop))


if __name__ == "__main__":
    main()
