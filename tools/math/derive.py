"""Derives the constants and polynomials of the math library.

    .venv/bin/python tools/math/derive.py

writes math_constants.arr and math_polynomials_{f32,f64}.arr in compiler/prelude.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from minimax import Fit, Function, Real, fit, rounded
from mpmath import mp

PRELUDE = Path(__file__).resolve().parents[2] / "compiler" / "prelude"
NOTICE = "# Written by tools/math/derive.py. Change that script, not this file.\n"

SIGNIFICAND_BITS = {"f32": 24, "f64": 53}
# From this degree on, an f64 polynomial uses Estrin's scheme, which spends a few multiplications to shorten the chain
# of dependent instructions. On Zen 3 that takes a fifth off Black-Scholes; short f32 polynomials gain nothing.
ESTRIN_DEGREE = 6

# A reduction rounds its quotient, so the reduced angle can pass the end of its range by this much.
ANGLE_OVERSHOOT = {"f32": 0.008, "f64": 1e-9}
WIDE_SIN_DEGREE = {"f32": 3, "f64": 7}

# Where a function changes from its formula near 0 to the other one.
ERF_SPLIT = mp.mpf(1.25)
ERFC_SPLIT = mp.mpf(0.75)
TANH_SPLIT = mp.mpf(0.625)
# Near the middle of the squares up to ERF_SPLIT.
ERF_CENTRE = mp.mpf(0.875)
# Where erf rounds to 1, and where erfc rounds to 0.
ERF_END = {"f32": 4.0, "f64": 6.0}
ERFC_END = {"f32": 10.125, "f64": 27.25}


@dataclass(frozen=True)
class Approximation:
    """`weight` turns an error of `function` into the error of the result that it is a part of."""

    name: str
    meaning: str
    function: Function
    weight: Function
    interval: tuple[Real, Real]
    degree: int
    denominator_degree: int = 0

    def fit(self, kind: str) -> Fit:
        return fit(
            self.function, self.weight, self.interval, (self.degree, self.denominator_degree), SIGNIFICAND_BITS[kind]
        )


def odd_tail(name: str, function: Function, end: Real, degree: int) -> Approximation:
    """For a function that starts as x + c x^3."""
    return Approximation(
        f"{name}_tail",
        f"{name}(r) = r + r x P(x), where x = r^2",
        lambda x: (function(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        lambda x: x * mp.sqrt(x) / function(mp.sqrt(x)),
        (0, end**2),
        degree,
    )


def log_tail(name: str, degree: int) -> Approximation:
    return Approximation(
        name,
        "log((1 + s) / (1 - s)) = 2 s + s x P(x), where x = s^2",
        lambda x: (2 * mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 2) / x,
        lambda x: x / 2,
        (0, (3 - mp.sqrt(8)) ** 2),
        degree,
    )


def exp2_tail(name: str, degree: int) -> Approximation:
    return Approximation(name, "2^x = 1 + x P(x)", lambda x: (2**x - 1) / x, lambda x: x / 2**x, (-0.5, 0.5), degree)


@cache
def wide_sin_lead(kind: str) -> Real:
    """The first coefficient of the sine's tail up to pi/2, which the library applies apart from the others."""
    whole = odd_tail("sin", mp.sin, mp.pi / 2 + ANGLE_OVERSHOOT[kind], WIDE_SIN_DEGREE[kind])
    return whole.fit(kind).numerator[0]


def approximations(kind: str) -> list[Approximation]:
    def pick(for_f32: int, for_f64: int) -> int:
        return for_f32 if kind == "f32" else for_f64

    half_ln2 = mp.ln2 / 2 * 1.0001
    eighth_turn = mp.pi / 4 + ANGLE_OVERSHOOT[kind]
    unit = mp.ldexp(1, -SIGNIFICAND_BITS[kind])

    def erf_ratio(x: Real) -> Real:
        r = mp.sqrt(x + ERF_CENTRE)
        return mp.erf(r) / r

    def erfc_shift(x: Real) -> Real:
        return mp.exp(-x * x) / (mp.sqrt(mp.pi) * mp.erfc(x)) - x

    both = [
        Approximation(
            "exp_tail",
            "exp(x) = 1 + x + x^2 P(x)",
            lambda x: (mp.expm1(x) - x) / x**2,
            lambda x: x**2 / mp.expm1(x),
            (-half_ln2, half_ln2),
            pick(4, 9),
        ),
        exp2_tail("exp2_tail", pick(5, 10)),
        log_tail("log_tail", pick(2, 6)),
        odd_tail("sin", mp.sin, eighth_turn, pick(2, 5)),
        Approximation(
            "cos_tail",
            "cos(r) = 1 + x P(x), where x = r^2",
            lambda x: (mp.cos(mp.sqrt(x)) - 1) / x,
            lambda x: x / mp.cos(mp.sqrt(x)),
            (0, eighth_turn**2),
            pick(3, 6),
        ),
        Approximation(
            "wide_sin_tail",
            "sin(r) = r + r (x WIDE_SIN_LEAD + x^2 P(x)), where x = r^2",
            lambda x: (mp.sinc(mp.sqrt(x)) - 1 - wide_sin_lead(kind) * x) / x**2,
            lambda x: x**2 / mp.sinc(mp.sqrt(x)),
            (0, (mp.pi / 2 + ANGLE_OVERSHOOT[kind]) ** 2),
            WIDE_SIN_DEGREE[kind] - 1,
        ),
        odd_tail("tan", mp.tan, eighth_turn, pick(5, 13)),
        odd_tail("asin", mp.asin, 0.5, pick(4, 11)),
        odd_tail("atan", mp.atan, 0.5, pick(4, 11)),
        odd_tail("sinh", mp.sinh, 1, pick(3, 6)),
        odd_tail("tanh", mp.tanh, TANH_SPLIT, pick(4, 10)),
        Approximation(
            "erf_tail",
            "erf(r) = r + r P(x), where x = r^2 - ERF_CENTRE",
            lambda x: erf_ratio(x) - 1,
            lambda x: 1 / erf_ratio(x),
            (-ERF_CENTRE, ERF_SPLIT**2 - ERF_CENTRE),
            pick(6, 13),
        ),
        Approximation(
            "erfc_root",
            "erfc(ERF_SPLIT + x) = P(x)^8, to an absolute error",
            lambda x: mp.root(mp.erfc(ERF_SPLIT + x), 8),
            lambda x: 8 * mp.root(mp.erfc(ERF_SPLIT + x) + unit, 8) ** 7,
            (0, ERF_END[kind] - ERF_SPLIT),
            pick(6, 16),
        ),
        Approximation(
            "erfc_shift",
            "erfc(r) = exp(-r^2) / (sqrt(pi) (r + P(x) / Q(x))), where x = r - ERFC_SPLIT",
            lambda x: erfc_shift(ERFC_SPLIT + x),
            lambda x: 1 / (ERFC_SPLIT + x + erfc_shift(ERFC_SPLIT + x)),
            (0, ERFC_END[kind] - ERFC_SPLIT),
            pick(3, 8),
            pick(4, 9),
        ),
        Approximation(
            "cbrt_guess",
            "cbrt(x) is near P(x)",
            mp.cbrt,
            lambda x: 1 / mp.cbrt(x),
            (mp.sqrt(0.5), mp.sqrt(2)),
            pick(2, 4),
        ),
    ]
    if kind == "f32":
        return both
    return [
        *both,
        Approximation(
            "log_long_tail",
            "log((1 + s) / (1 - s)) = 2 s + 2/3 s^3 + s^5 P(x), where x = s^2",
            lambda x: (2 * mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 2 - 2 * x / 3) / x**2,
            lambda x: x**2 / 2,
            (0, (3 - mp.sqrt(8)) ** 2),
            6,
        ),
        # These two serve f32's pow, which works in f64 but needs only 34 bits.
        log_tail("log_short_tail", 3),
        exp2_tail("exp2_short_tail", 6),
    ]


def literal(value: Real, kind: str) -> str:
    """Nine digits identify an f32."""
    return repr(float(f"{float(value):.9g}") if kind == "f32" else float(value))


def horner(variable: str, argument: str, literals: list[str]) -> list[str]:
    *lower, second, highest = literals
    first = f"var {variable} = mad({argument}, {highest}, {second})"
    return [first] + [f"{variable} = mad({variable}, {argument}, {text})" for text in reversed(lower)]


def estrin(literals: list[str]) -> list[str]:
    """`pI_J` holds the terms I to J, divided by x^I. The constant term comes last, which keeps the error small."""
    powers: dict[int, str] = {}
    lines = []

    def power(exponent: int) -> str:
        if exponent == 1:
            return "x"
        if exponent not in powers:
            root = power(exponent // 2)
            powers[exponent] = f"let x{exponent} = {root} * {root}"
        return f"x{exponent}"

    def terms(first: int, last: int) -> str:
        if first == last:
            return literals[first]
        half = 1 << ((last - first).bit_length() - 1)
        lower, upper = terms(first, first + half - 1), terms(first + half, last)
        lines.append(f"let p{first}_{last} = mad({power(half)}, {upper}, {lower})")
        return f"p{first}_{last}"

    result = f"return mad(x, {terms(1, len(literals) - 1)}, {literals[0]})"
    return [*powers.values(), *lines, result]


def polynomial_function(name: str, kind: str, result: Fit) -> str:
    above = [literal(c, kind) for c in result.numerator]
    below = [literal(c, kind) for c in result.denominator]
    if len(below) > 1:
        lines = [*horner("p", "x", above), *horner("q", "x", below), "return p / q"]
    elif kind == "f64" and len(above) > ESTRIN_DEGREE:
        lines = estrin(above)
    else:
        lines = [*horner("p", "x", above), "return p"]
    return f"fn {name}_{kind}(x: {kind}) -> {kind} {{\n" + "".join(f"    {line}\n" for line in lines) + "}\n"


def polynomials(kind: str) -> str:
    text = NOTICE + "# Each error is that of the whole formula in exact arithmetic, and relative unless stated.\n"
    for one in approximations(kind):
        result = one.fit(kind)
        low, high = (float(end) for end in one.interval)
        text += f"\n# {one.meaning}. Error 2^{float(mp.log(result.error, 2)):.1f} for x in [{low:.4g}, {high:.4g}].\n"
        text += polynomial_function(one.name, kind, result)
    return text


def pieces(name: str, value: Real, kind: str, widths: list[int]) -> str:
    """A positive `value` as a sum of numbers with `widths` significant bits, rounded down so that all are positive."""
    text = ""
    for number, width in enumerate(widths, 1):
        _, exponent = mp.frexp(value)
        piece = mp.ldexp(mp.floor(mp.ldexp(value, width - exponent)), exponent - width)
        if number == len(widths):
            piece = rounded(value, width)
        text += f"const {name}_{number}_{kind.upper()} = {literal(piece, kind)}\n"
        value -= piece
    return text


def two_over_pi_words(count: int) -> str:
    with mp.workprec(64 * count + 64):
        bits = int(mp.floor(mp.ldexp(2 / mp.pi, 64 * (count - 1))))
    words = [f"0x{(bits >> 64 * place) % 2**64:016x}," for place in reversed(range(count))]
    rows = "".join("    " + " ".join(words[start : start + 5]) + "\n" for start in range(0, count, 5))
    return f"const TWO_OVER_PI_WORDS = u64([\n{rows}])\n"


def constants() -> str:
    plain = {
        "LOG2_E": 1 / mp.ln2,
        "SQRT_HALF": mp.sqrt(0.5),
        "CBRT_TWO": mp.cbrt(2),
        "TWO_OVER_PI": 2 / mp.pi,
        "TANH_SPLIT": TANH_SPLIT,
        "ERF_SPLIT": ERF_SPLIT,
        "ERF_CENTRE": ERF_CENTRE,
        "ERFC_SPLIT": ERFC_SPLIT,
        **{f"WIDE_SIN_LEAD_{kind.upper()}": wide_sin_lead(kind) for kind in SIGNIFICAND_BITS},
        **{f"ERF_END_{kind.upper()}": end for kind, end in ERF_END.items()},
        **{f"ERFC_END_{kind.upper()}": end for kind, end in ERFC_END.items()},
    }
    sums = [
        ("The first piece times an exponent is exact.", "LN2", mp.ln2, [16, 24], [42, 53]),
        ("Likewise.", "LOG10_2", mp.log10(2), [16, 24], [42, 53]),
        ("The first piece times half a significand is exact.", "LOG2_E", 1 / mp.ln2, [12, 24], [26, 53]),
        ("Likewise.", "LOG10_E", 1 / mp.ln10, [12, 24], [26, 53]),
        ("The first piece times 0 to 4 is exact.", "QUARTER_PI", mp.pi / 4, [22, 24], [51, 53]),
        ("For a reduction with fused multiply-adds.", "HALF_PI", mp.pi / 2, [24, 24, 24], [53, 53, 53]),
        (
            "For one without: each piece but the last, times 20 bits, is exact.",
            "SHORT_HALF_PI",
            mp.pi / 2,
            [],
            [33, 33, 33, 53],
        ),
        ("The first piece adds exactly to erfc's square.", "LOG_SQRT_PI", mp.log(mp.pi) / 2, [16, 24], [40, 53]),
        ("For pow's logarithm.", "TWO_THIRDS", mp.mpf(2) / 3, [], [53, 53]),
    ]
    text = NOTICE + "\n" + "".join(f"const {name} = {float(value)!r}\n" for name, value in plain.items())
    text += "\n# Numbers with more bits than a float holds, as sums of positive pieces.\n"
    for remark, name, value, for_f32, for_f64 in sums:
        text += f"\n# {remark}\n" + pieces(name, value, "f32", for_f32) + pieces(name, value, "f64", for_f64)
    return text + "\n# 2 / pi in fixed point. The first word is the integer part.\n" + two_over_pi_words(20)


def main() -> None:
    (PRELUDE / "math_constants.arr").write_text(constants())
    for kind in SIGNIFICAND_BITS:
        (PRELUDE / f"math_polynomials_{kind}.arr").write_text(polynomials(kind))


if __name__ == "__main__":
    main()
