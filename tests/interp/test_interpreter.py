"""The interpreter against known answers. Nothing here is compiled."""

import math

import numpy as np
import pytest

from harness.signatures import DTYPES

NAN, INF = math.nan, math.inf
MIN, MAX = -(2**63), 2**63 - 1

# The type of x and y, an expression of them, its type, x, y, and its value.
ANSWERS = [
    ("i8", "x + y", "i8", [127, -128], [1, -1], [-128, 127]),
    ("u64", "x * y", "u64", [2**64 - 1, 2**32], [2**64 - 1, 2**32], [1, 0]),
    ("i64", "x // y", "i64", [7, -7, 7, -7, MIN], [2, 2, -2, -2, -1], [3, -4, -4, 3, MIN]),
    ("i64", "x % y", "i64", [7, -7, 7, -7, MIN], [2, 2, -2, -2, -1], [1, 1, -1, -1, 0]),
    ("u64", "x // y + u64(x < y)", "u64", [2**64 - 1, 1], [2, 2**63], [MAX, 1]),
    ("i16", "x << y", "i16", [1, 1, 1, 3], [15, 16, -1, 2], [-32768, 0, 0, 12]),
    ("i32", "x >> y", "i32", [-8, -8, 8, 8], [1, 99, -1, 2], [-4, -1, 0, 2]),
    ("i8", "popcount(x) + abs(y)", "i8", [-1, 0], [-3, -128], [11, -128]),
    ("u8", "x ** y", "u8", [3, 2], [5, 8], [243, 0]),
    ("bool", "~x | y", "bool", [0, 1, 1], [0, 0, 1], [1, 0, 1]),
    ("f64", "i8(x * y)", "i8", [-1.9, 300, -INF, NAN], [1, 1, 1, 1], [-1, 127, -128, 0]),
    ("f32", "u64(x * y)", "u64", [-5, 2**63, 2**64], [1, 1, 1], [0, 2**63, 2**64 - 1]),
    ("u64", "f32(x + y)", "f32", [2**64 - 1, 2**60], [0, 2**36 + 1], [2**64, 2**60 + 2**37]),
    ("f32", "x + y - x", "f32", [2**24], [1], [0]),
    ("f32", "min(x, y)", "f32", [NAN, 1, 1], [1, NAN, 2], [NAN, NAN, 1]),
    ("f64", "round(x) + floor(y)", "f64", [0.5, 1.5, -2.5], [-0.5, 0, 0.9], [-1, 2, -2]),
    ("f64", "x % y", "f64", [5.5, -5.5], [-2, 2], [-0.5, 0.5]),
    ("f64", "fma(x, x, y)", "f64", [1 + 2**-30], [-1 - 2**-29], [2**-60]),
    ("f32", "bitcast(i32, copysign(x, y))", "i32", [1, 0], [1, -1], [0x3F800000, -(2**31)]),
    ("f64", "round(1e6 * exp(x) * sin(y))", "f64", [1], [1], [2287355]),
    ("c64", "x * conj(y) - x", "c64", [1 + 2j], [3 - 4j], [-6 + 8j]),
    ("c128", "imag(x / y)", "f64", [-5 + 10j], [3 + 4j], [2]),
    ("f32", "sort(x) + y", "f32", [NAN, 2, -INF, 1], [0, 0, 0, 0], [-INF, 1, 2, NAN]),
    ("i8", "argsort(x) + y", "i64", [1, -1, 1, -1], [0, 0, 0, 0], [1, 3, 0, 2]),
    ("f64", "full(i64[n], 10 * argmin(x) + argmax(y))", "i64", [3, 1, 1], [9, NAN, NAN], [11, 11, 11]),
    ("i32", "cumsum(x[::-1]) + [10, 20, 30][y]", "i64", [1, 2, 3], [2, 0, 1], [33, 15, 26]),
    ("i64", "concat(x[x > 1] if y[0] > 0 else x[:1], y)[:n]", "i64", [1, 2, 3], [7, 8, 9], [2, 3, 7]),
    ("i64", "[sum(j for j in x[i]..y[i] step -3) for i in 0..n]", "i64", [10, 1], [1, 10], [21, 0]),
]


@pytest.mark.parametrize("case", ANSWERS, ids=[f"{case[0]}: {case[1]}" for case in ANSWERS])
def test_expressions(interpret, case):
    element, expression, result_element, x, y, wanted = case
    f = interpret(f"export fn f(x: {element}[n], y: {element}[n]) -> {result_element}[n] => {expression}")
    result = np.zeros(len(x), DTYPES[result_element])
    assert f(len(x), np.array(x, DTYPES[element]), np.array(y, DTYPES[element]), result).status == "OK"
    np.testing.assert_array_equal(result, np.array(wanted, result.dtype))


def test_while_and_early_return(interpret):
    f = interpret("""
        export fn f(start: i32) -> i64 {
            var value = i64(start)
            var steps = 0
            while value != 1 {
                if value < 1 { return -1 }
                value = value // 2 if value % 2 == 0 else 3 * value + 1
                steps += 1
            }
            return steps
        }""")
    steps = np.array(0)
    for start, wanted in ((27, 111), (1, 0), (-4, -1)):
        assert f(np.int32(start), steps).status == "OK"
        assert steps == wanted


def test_parfor_reduction_counts_its_start_once(interpret):
    f = interpret("export fn f(keys: u8[n], inout counts: i32[3]) { parfor i in 0..n { counts[keys[i]] += 1 } }")
    counts = np.array([10, 20, 30], np.int32)
    assert f(4, np.array([2, 0, 2, 2], np.uint8), counts).status == "OK"
    assert counts.tolist() == [11, 20, 33]


def test_strides_and_a_bounded_result(interpret):
    f = interpret("export fn f(@strided a: i64[2, 2]) -> i64[k <= 4] => a[a != 3]")
    rows, length = np.zeros(4, np.int64), np.array(0)
    assert f(np.arange(6), np.array([1, 3]), rows, length).status == "OK"
    assert rows[:length].tolist() == [0, 1, 4]


def test_an_input_is_read_as_it_was_passed(interpret):
    f = interpret("export fn f(x: i64[n], inout y: i64[n]) { for i in 0..n { y[i] = x[n - 1 - i] } }")
    both = np.arange(4)
    assert f(4, both, both).status == "OK"
    assert both.tolist() == [3, 2, 1, 0]


def test_externs_get_integers_and_floats(interpret):
    f = interpret("""
        extern fn ldexpf(x: f32, exponent: i32) -> f32
        extern fn ilogb(x: f64) -> i32
        export fn f(x: f32) -> f32 => ldexpf(x, ilogb(0.25))""")
    result = np.array(0, np.float32)
    assert f(np.float32(3), result).status == "OK"
    assert result == 0.75


def test_every_check_runs_and_fills_in_its_message(interpret):
    f = interpret("""export fn f(x: i64[n], i: i64) {
        let unused = 1 // x[i]
        assert i == 0, "100% first"
    }""")
    x = np.array([1, 0, 1])
    assert [f(3, x, i).status for i in range(4)] == ["OK", "ARITHMETIC", "ASSERT", "INDEX"]
    assert "100% first" in f(3, x, 2).message
    assert "program.arr:2:" in f(3, x, -17).message
    assert "-17" in f(3, x, -17).message
    assert f(-1, x, 0).status == "ARGUMENT"


def test_print(interpret):
    f = interpret('export fn f(a: i8[2, 2]) { print("a is", a, a[0, 0] < 0, a[0, 1] / 4) }')
    assert f(np.array([[-1, 2], [3, 4]], np.int8)).status == "OK"
    assert f.interpreter.log.read_text() == "a is [[-1 2] [3 4]] true 0.5\n"


def test_limits(interpret):
    f = interpret("export fn f(count: i64) -> i64 => sum(arange(count))")
    assert f(1000, np.array(0), most_steps=100).status == "UNFINISHED"
    assert f(1000, np.array(0)).status == "OK"
    assert f(2**47, np.array(0)).status == "MEMORY"
    assert f(1000).status == "FAULT"
