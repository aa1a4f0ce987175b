"""Exports without @ufunc."""

import inspect
import tracemalloc

import numpy as np
import pytest
from layouts import laid_out, operand, same, values


def test_signatures_and_docstrings(k):
    assert str(inspect.signature(k.polar)) == "(x, y, *, out=None)"
    assert str(inspect.signature(k.axpy)) == "(a, x, y)"
    assert str(inspect.signature(k.lambda_)) == "(from_, out_, *, out=None)"
    declaration = "fn polar(x: f32[n], y: f32[n]) -> (r: f32[n], angle: f32[n])"
    assert k.polar.__doc__ == f'Cartesian to "polar" \\ coordinates.\n\n{declaration}'
    assert "Scales each vector" in k.normalize.__doc__
    assert (k.polar.__name__, k.polar.__module__, k.exp()) == ("polar", "kernels", None)
    same(k.lambda_(out_=3, from_=False), np.int8([-3]))


def test_any_layout(k):
    for rng in map(np.random.default_rng, range(300)):
        rows, columns = rng.choice([0, 1, 2, 5, 40], 2)
        dtype = rng.choice(["i2", "f4", "f8", "u8", "c16"])
        x, by = operand(rng, (rows, columns), dtype), values(rng, (), dtype)
        same(k.scaled(x, by), x * by)
        out = laid_out(rng, values(rng, x.shape, dtype))
        assert k.scaled(x, by[()], out=out) is out
        np.testing.assert_array_equal(out, x * by)
        k.scaled(out, 2, out=out[::-1])
        np.testing.assert_array_equal(out[::-1], x * by * np.array(2, dtype))

        z, w, v = operand(rng, (rows,), "c8"), operand(rng, (rows, columns), "f4"), operand(rng, (columns,), "f4")
        same(k.total(z, w, v), (z * (w @ v)).sum(dtype="c8"))
        y = laid_out(rng, values(rng, rows, "f8"))
        wanted = y + 2 * y[::-1]
        k.axpy(2, y[::-1], y)
        np.testing.assert_array_equal(y, wanted)


@pytest.mark.parametrize(
    ("x", "by", "result"),
    [
        (np.ones((1, 1), "i1"), 2, "i2"),
        (np.ones((1, 1), "u4"), 2, "u8"),
        (np.ones((1, 1), "f2"), 2.5, "f4"),
        (np.ones((1, 1), "i2"), 2.5, "f8"),
        (np.ones((1, 1), "i4"), 2, "f8"),
        (np.ones((1, 1), "f4"), np.float64(2), "f8"),
        (np.ones((1, 1), "f4"), 1j, "c16"),
        ([[1.5]], 2, "f8"),
        ([[1]], np.float32(2), "f4"),
        ([np.ones(1)], np.float32(2), "f8"),
        (memoryview(np.ones((1, 1), "f4")), True, "f4"),
    ],
)
def test_the_type_is_the_narrowest_that_loses_nothing(x, by, result, k):
    same(k.scaled(x, by), (np.asarray(x, result) * by).astype(result))


def test_results(k):
    r, angle = k.polar([3, 0], y=(4, 1.0))
    same(r, np.float32([5, 1]))
    assert k.polar([], [])[0].shape == (0,)
    kept, count = k.positives([1, -2, 3])
    same(kept, np.int32([1, 3]))
    assert (kept.base, count, type(count)) == (None, 3, np.int64)
    for room in (np.zeros(4, "i4"), np.zeros(3, "f8")):
        assert k.positives([5, -2, 7], out=room)[0].base is room
        assert list(room[:2]) == [5, 7]
    cell = np.zeros((), "i8")
    assert k.positives([1], out=(None, cell))[1] is cell
    assert cell == 1
    assert k.polar([0], [2], out=(None, angle[:1]))[1].base is angle
    assert k.scaled([[1]], 2, out=np.zeros((1, 1), "f4"))[0, 0] == 2
    same(k.scaled(np.ones((1, 1), "u8"), 2**64 - 1), np.uint64([[2**64 - 1]]))


def test_nothing_is_copied_that_need_not_be(k):
    x, z, w = np.ones((1000, 1000)), np.ones(200_000, "c8")[::-2], np.ones((100_000, 0), "f4", order="F")
    tracemalloc.start()
    k.scaled(x, 2, out=x)
    k.axpy(1, x[0], x[1])
    k.total(z, w, [])
    unseen = tracemalloc.get_traced_memory()[1]
    k.scaled(x.T, 2, out=x)
    copied = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert unseen < 4000
    assert copied > x.nbytes


def read_only(array):
    array.flags.writeable = False
    return array


F4, F8, ROW, SQUARE = np.ones(2, "f4"), np.ones(2), np.ones(5), np.ones((2, 2))
WORD = np.zeros(1, "i8")
FOLDED = np.lib.stride_tricks.as_strided(ROW, (2, 2), (8, 8))
# They make no arrays with `ones`, which in NumPy 2.4 leaks a reference to the dtype.
REFUSALS = [
    (lambda k: k.polar(F4), TypeError, "polar: the argument 'y' is missing"),
    (lambda k: k.polar(F4, F4, F4), TypeError, "polar takes 2 positional arguments, and was given 3"),
    (lambda k: k.polar(F4, x=F4), TypeError, "the argument 'x' is given twice"),
    (lambda k: k.axpy(1, F8, F8, out=F8), TypeError, "axpy has no parameter 'out'"),
    (lambda k: k.polar(F4, F8), TypeError, "'y' is float64, which cannot be cast safely to float32"),
    (lambda k: k.polar(F4, None), TypeError, "'y' is object"),
    (lambda k: k.polar("ab", F4), TypeError, "'x' is <U2"),
    (lambda k: k.positives([2**70]), ValueError, "'x' is out of the range"),
    (lambda k: k.positives([1.5]), TypeError, "'x' is float64"),
    (lambda k: k.pick(F8, 0.0, 1), TypeError, "'at' is <class 'float'>"),
    (lambda k: k.scaled(SQUARE.astype("g"), 1), TypeError, "to int16 or float32 or float64 or uint64 or complex128"),
    (lambda k: k.polar([[1], []], F4), ValueError, "'x' is not an array: "),
    (lambda k: k.polar(F4, 1), ValueError, "'y' has 0 dimensions, and must have 1"),
    (lambda k: k.pick(F8, [0], 1), ValueError, "'at' has 1 dimensions, and must have 0"),
    (lambda k: k.polar(F4, [1]), ValueError, "^polar: axis 0 of 'y' has the extent 1, but its dimension 'n' needs 2"),
    (lambda k: k.pick(F8, 0, 256), ValueError, "'by' is out of the range of uint8"),
    (lambda k: k.pick(F8, 0, -1), ValueError, "'by' is out of the range"),
    (lambda k: k.pick(F8, 2**63, 1), ValueError, "'at' is out of the range"),
    (lambda k: k.axpy(10**400, F8, F8), ValueError, "'a' is out of the range"),
    (lambda k: k.positives([1, -(2**31) - 1]), ValueError, "'x' is out of the range of int32"),
    (lambda k: k.axpy(1, F8, [1.0, 2.0]), TypeError, "'y' is updated in place, and so must be a NumPy array"),
    (lambda k: k.axpy(1, F8, F4), TypeError, "'y' is float32, but it is updated in place and so must be float64"),
    (lambda k: k.axpy(1, F8, read_only(F8.copy())), ValueError, "'y' is read-only"),
    (lambda k: k.swap(F8, F8), ValueError, "overlap"),
    (lambda k: k.swap(ROW[:3:2], ROW[:0:-2]), ValueError, "'a' and 'b' overlap"),
    (lambda k: k.positives([1], out=(WORD.view("i4"), WORD.reshape(()))), ValueError, "'out' and 'out' overlap"),
    (lambda k: k.scaled(SQUARE, 1, out=FOLDED), ValueError, "may overlap itself"),
    (lambda k: k.polar(F4, F4, out=F4), TypeError, "'out' must be a tuple of 2 arrays"),
    (lambda k: k.room(2, out=[0, 0]), TypeError, "'out' must hold NumPy arrays"),
    (lambda k: k.room(2, out=F4), TypeError, "cannot be cast safely to the float32 of 'out'"),
    (lambda k: k.room(3, out=F8), ValueError, "has the extent 2"),
    (lambda k: k.room(1, out=ROW[:4:2]), ValueError, "has the extent 2"),
    (lambda k: k.room(2, out=read_only(F8.copy())), ValueError, "'out' is read-only"),
    (lambda k: k.room(2**45), MemoryError, "allocate"),
    (lambda k: k.room(2**60), ValueError, "too large"),
    (lambda k: k.pick(F8, 5, 1), IndexError, r"^kernels\.arr:\d+:\d+: index 5 is out of range"),
    (lambda k: k.pick(F8, 5, 0), ZeroDivisionError, r"^kernels\.arr:"),
    (lambda k: k.pick(F8, 1, 1), AssertionError, "not this one"),
    (lambda k: k.set_threads("2"), TypeError, "integer"),
]


@pytest.mark.parametrize(("call", "kind", "words"), REFUSALS, ids=[words for _, _, words in REFUSALS])
def test_refusals(call, kind, words, k):
    with pytest.raises(kind, match=words):
        call(k)


def test_interleaved_arrays_may_both_be_updated(k):
    x = np.arange(6.0)
    k.swap(x[::2], x[1::2])
    same(x, np.float64([1, 0, 3, 2, 5, 4]))


def test_large_integers_in_lists(k):
    same(k.scaled([[2**63 + 1, 1]], np.uint64(1)), np.uint64([[2**63 + 1, 1]]))
    same(k.scaled([[1.5, 10**30]], 1), np.array([[1.5, 1e30]]))
    assert k.total([1, 1j], [[1, 2], [3, 4]], [1, 10]) == 21 + 43j


@pytest.mark.parametrize("is_hard", [False, True])
@pytest.mark.parametrize("step", [1, 2])
def test_the_data_of_a_subclass_is_updated_in_any_layout(step, is_hard, k):
    masked = np.ma.array(np.zeros(4), mask=[True, False, True, False], hard_mask=is_hard)
    part = masked[::step]
    k.axpy(1, np.ones(len(part)), part)
    assert (part.data == 1).all()
    k.room(len(part), out=part)
    assert not masked.data.any()
    assert list(masked.mask) == [True, False, True, False]
