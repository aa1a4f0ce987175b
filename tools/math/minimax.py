"""Polynomial and rational approximations with a nearly minimal largest error, by Lawson's algorithm.

Lawson's algorithm solves a weighted least-squares problem again and again, each time moving weight to the points with
the largest error. A quotient P / Q is made linear as (P - f Q) / Q', where Q' is the denominator of the round before.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mpmath import mp

# mpmath's numbers have no static type.
Real = Any
Function = Callable[[Real], Real]

# The normal equations square the condition number of a monomial basis.
mp.dps = 120
ROUNDS = 20
POINTS_PER_UNKNOWN = 8


@dataclass(frozen=True)
class Fit:
    """Coefficients from the constant term up. The denominator starts with 1."""

    numerator: list[Real]
    denominator: list[Real]
    error: Real


def rounded(value: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +value


def evaluate(coefficients: Sequence[Real], x: Real) -> Real:
    total = mp.zero
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def chebyshev_points(low: Real, high: Real, count: int) -> list[Real]:
    return [low + (high - low) * (1 - mp.cospi((index + mp.mpf(0.5)) / count)) / 2 for index in range(count)]


def solve(columns: list[list[Real]], target: list[Real], bits: int) -> list[Real]:
    """Least squares. Each unknown is rounded to `bits` in turn, and the later ones make up for it."""
    count = len(columns)
    rows = [[mp.fdot(columns[i], column) for column in [target, *columns[: i + 1]]] for i in range(count)]
    # Eliminating from the last unknown down leaves row i with the right side and the unknowns 0 to i.
    for last in reversed(range(count)):
        for i in range(last):
            factor = rows[last][i + 1] / rows[last][last + 1]
            rows[i] = [own - factor * other for own, other in zip(rows[i], rows[last], strict=False)]
    solution: list[Real] = []
    for right, *known, pivot in rows:
        solution.append(rounded((right - mp.fdot(known, solution)) / pivot, bits))
    return solution


def fit(function: Function, weight: Function, interval: tuple[Real, Real], degrees: tuple[int, int], bits: int) -> Fit:
    """Makes `weight * (P / Q - function)` small on `interval`, with coefficients of `bits` significant bits."""
    above, below = degrees
    # Low powers matter most, so they are rounded first.
    unknowns = sorted([(power, False) for power in range(above + 1)] + [(power, True) for power in range(1, below + 1)])
    points = chebyshev_points(mp.mpf(interval[0]), mp.mpf(interval[1]), POINTS_PER_UNKNOWN * len(unknowns))
    values = [function(x) for x in points]
    weights = [abs(weight(x)) for x in points]
    basis = [
        [x**power * (-f if is_below else 1) for x, f in zip(points, values, strict=True)]
        for power, is_below in unknowns
    ]

    emphasis = [mp.one] * len(points)
    divisors = [mp.one] * len(points)
    fits = []
    for turn in range(ROUNDS):
        scales = [mp.sqrt(e) * w / q for e, w, q in zip(emphasis, weights, divisors, strict=True)]
        columns = [[s * b for s, b in zip(scales, column, strict=True)] for column in basis]
        solution = solve(columns, [s * f for s, f in zip(scales, values, strict=True)], bits)
        numerator = [c for c, (_, is_below) in zip(solution, unknowns, strict=True) if not is_below]
        denominator = [mp.one] + [c for c, (_, is_below) in zip(solution, unknowns, strict=True) if is_below]
        divisors = [evaluate(denominator, x) for x in points]
        errors = [
            w * abs(evaluate(numerator, x) / q - f)
            for x, f, w, q in zip(points, values, weights, divisors, strict=True)
        ]
        if min(divisors) > 0:
            fits.append(Fit(numerator, denominator, max(errors)))
        # A quotient's errors mean little until its denominator has settled.
        if below == 0 or turn >= ROUNDS // 4:
            emphasis = [e * error / max(errors) for e, error in zip(emphasis, errors, strict=True)]
    return min(fits, key=lambda candidate: candidate.error)
