"""Ufuncs against NumPy's own."""

import pickle
import warnings

import numpy as np
import pytest
from layouts import any_shape, laid_out, operand, same, values

PAIRS = pytest.mark.parametrize(
    ("name", "theirs", "dtype"),
    [
        *(("plus", np.add, dtype) for dtype in ("f8", "c8", "i4", "f4", "u1", "i8")),
        *(("minus", np.subtract, dtype) for dtype in ("f4", "i8", "c8")),
        ("larger", np.maximum, "f4"),
        ("both", np.logical_and, "?"),
        ("either", np.bitwise_or, "i8"),
    ],
)


def rounds(count=60):
    return (np.random.default_rng(seed) for seed in range(count))


@PAIRS
def test_calls(name, theirs, dtype, k):
    ours = getattr(k, name)
    for rng in rounds(150):
        shape = any_shape(rng)
        a, b = operand(rng, shape, dtype), operand(rng, shape[rng.integers(len(shape) + 1) :], dtype)
        same(ours(a, b), theirs(a, b))
        where = rng.random(shape) < 0.7 if rng.random() < 0.5 else True
        out = laid_out(rng, values(rng, shape, dtype))
        wanted = theirs(b, a, out=out.copy(), where=where)
        assert ours(b, a, out=out, where=where) is out
        same(out, wanted)


@PAIRS
def test_operands_that_overlap(name, theirs, dtype, k):
    for rng in rounds(150):
        count = rng.choice([1, 2, 9, 100, 150_000], p=[0.1, 0.2, 0.3, 0.35, 0.05])
        got = values(rng, 2 * count + 3, dtype)
        wanted = got.copy()
        picks = [(rng.integers(3), rng.choice([1, 1, 1, 2]), rng.choice([1, 1, 1, -1])) for _ in range(3)]
        a, b, out = (got[start::step][:count][::turn] for start, step, turn in picks)
        getattr(k, name)(a, b, out=out)
        a, b, out = (wanted[start::step][:count][::turn] for start, step, turn in picks)
        out[...] = theirs(a, b)
        same(got, wanted)


@PAIRS
def test_methods(name, theirs, dtype, k):
    ours = getattr(k, name)
    for rng in rounds():
        a = operand(rng, any_shape(rng, 1), dtype)
        axis = rng.integers(a.ndim)
        start = values(rng, (), dtype)[()]
        same(ours.reduce(a, axis, initial=start), theirs.reduce(a, axis, dtype, initial=start))
        same(ours.accumulate(a, axis), theirs.accumulate(a, axis, dtype))
        if a.size == 0:
            continue
        same(ours.reduce(a, axis, keepdims=True), theirs.reduce(a, axis, dtype, keepdims=True))
        where = rng.random(a.shape) < 0.5
        options = {"initial": start, "where": where}
        same(ours.reduce(a, axis, **options), theirs.reduce(a, axis, dtype, **options))
        if ours.identity is not None:
            same(ours.reduce(a, None), theirs.reduce(a, None, dtype))
        places = rng.integers(a.shape[axis], size=5)
        same(ours.reduceat(a, places, axis), theirs.reduceat(a, places, axis, dtype))
        b = values(rng, 5, dtype)
        same(ours.outer(a, b), theirs.outer(a, b))
        got = laid_out(rng, a.astype(dtype))
        ours.accumulate(got, axis, out=got)
        same(got.astype(dtype), theirs.accumulate(a, axis, dtype))
        got, wanted = a.astype(dtype).flatten(), a.astype(dtype).flatten()
        ours.at(got, places, b)
        theirs.at(wanted, places, b)
        same(got, wanted)


def test_types_are_chosen_as_numpy_would(k):
    assert isinstance(k.plus, np.ufunc)
    assert k.plus.types == ["BB->B", "ii->i", "ll->l", "ff->f", "dd->d", "FF->F"]
    for left, right, result in ("hh" + "i", "iI" + "l", "ee" + "f", "if" + "d", "??" + "B", "qq" + "l"):
        assert k.plus(np.ones(2, left), np.ones(2, right)).dtype == result
    assert k.plus(np.ones(2, "f"), 1.5).dtype == "f"
    assert k.plus([1], [2], dtype="d").dtype == "d"
    with pytest.raises(TypeError):
        k.larger(1j, 1)


def test_identities(k):
    assert (k.plus.identity, k.larger.identity, k.minus.identity) == (0, -np.inf, None)
    same(k.larger.reduce(np.zeros(0, "f")), np.float32(-np.inf))
    same(k.common.reduce(np.zeros(0, "u8")), np.uint64(2**64 - 1))
    same(k.both.reduce(np.zeros(0, "?")), np.True_)
    with pytest.raises(ValueError, match="identity"):
        k.minus.reduce(np.zeros(0, "f"))
    with pytest.raises(ValueError, match="reorderable"):
        k.minus.reduce(np.zeros((2, 2), "f"), None)


def test_without_an_identity_the_order_is_kept(k):
    x = np.random.default_rng(0).random(300_000, np.float32)
    same(k.minus.reduce(x), np.subtract.accumulate(x)[-1])


def test_a_parallel_reduce_gives_the_same_bits_on_any_threads(k):
    x = np.random.default_rng(0).random(3_000_000, np.float32)
    sums = set()
    for threads in (1, 2, 8, 3):
        k.set_threads(threads)
        sums.add(k.plus.reduce(x))
    assert len(sums) == 1
    assert sums.pop() == pytest.approx(x.sum(dtype="d"), rel=1e-5)


def test_other_numbers_of_operands(k):
    for rng in rounds():
        shape = any_shape(rng)
        a, b = operand(rng, shape, "i4"), operand(rng, shape, "i4") | np.int32(1)
        out = tuple(laid_out(rng, values(rng, shape, "i4")) for _ in range(2))
        k.divided(a, b, out=out)
        np.testing.assert_array_equal(out, np.divmod(a, b))
        x, low, high = (operand(rng, shape, "f4") for _ in range(3))
        same(k.between(x, low, high), (low <= x) & (x <= high))


def test_an_output_with_the_stride_0_keeps_the_last(k):
    cell = np.zeros(1)
    k.safe_log(-np.arange(100.0), out=np.lib.stride_tricks.as_strided(cell, (100,), (0,)))
    assert cell[0] == -0.01


def test_generalized_ufuncs(k):
    assert [each.signature for each in (k.normalize, k.product, k.turn, k.plus)] == [
        "(d)->(d)",
        "(m,k),(k,n)->(m,n)",
        "(3,n),()->(n,3),()",
        None,
    ]
    for rng in rounds(200):
        v = operand(rng, any_shape(rng, 1), rng.choice(["f4", "f8"])) * 2 + 1
        v = laid_out(rng, v)
        axis = rng.integers(v.ndim)
        wanted = v / np.sqrt((v * v).sum(axis, dtype="d", keepdims=True))
        np.testing.assert_allclose(k.normalize(v, axes=[axis, axis]), wanted, rtol=1e-5)
        np.testing.assert_allclose(k.normalize(v, axis=axis, out=v), wanted, rtol=1e-5)

        sizes = rng.choice([0, 1, 2, 3, 4, 5, 70], 3)
        m, inner, n = sizes if rng.random() < 0.6 else sizes[[0, 0, 0]]
        outer = [(), (3,), (2, 5), (0,), (3000 if max(m, inner, n) < 70 else 2,)][rng.integers(5)]
        a, b = operand(rng, (*outer, m, inner), "f8"), operand(rng, (*outer[rng.integers(2) :], inner, n), "f8")
        out = laid_out(rng, np.ones((*outer, m, n)))
        np.testing.assert_array_equal(k.product(a, b, out=out), a @ b)

        a = operand(rng, (4, 3, rng.choice([2, 5, 9000])), "i8")
        by = np.array([1, 0, 1, 1])
        turned, picked = k.turn(a, by)
        same(turned, a.swapaxes(1, 2) * by[:, None, None])
        np.testing.assert_array_equal(picked, a[np.arange(4), 0, by])


@pytest.mark.parametrize("count", [3, 100_000])
def test_errors_reach_the_caller(count, k):
    ones = np.ones(count, "i8")
    last = np.append(ones[1:], 0)
    calls = [
        lambda: k.quotient(ones, last),
        lambda: k.quotient(ones.astype("i4")[::-1], last, where=ones > 0, out=ones.copy()),
        lambda: k.quotient.reduce(last),
        lambda: k.quotient.accumulate(last),
        lambda: k.quotient.reduceat(last, [0, 1]),
        lambda: k.quotient.outer([1, 2], last),
        lambda: k.quotient.at(ones.copy(), np.arange(count), last),
    ]
    for call in calls:
        with pytest.raises(ZeroDivisionError, match=r"kernels\.arr:\d+:\d+: integer division by zero"):
            call()
    with pytest.raises(IndexError, match="index 2 is out of range"):
        k.turn(np.ones((count, 3, 2), "i8"), 2 - 2 * last)


def test_a_check_of_the_loop_itself_names_the_ufunc_and_its_operands(k):
    ones, out = np.ones(4, "i"), np.zeros(4, "i")
    with pytest.raises(ValueError, match=r"^divided: 'out' and 'out' overlap, and both are written$"):
        k.divided(ones, ones, out=(out, out))
    with pytest.raises(ValueError, match=rf"^normalize: the operands have {2**50} items, which is more than"):
        k.normalize(np.empty((2**50, 0)))


def test_a_failed_call_leaves_no_junk_in_out(k):
    picked = np.full(8, 7)[::2]
    with pytest.raises(IndexError):
        k.turn(np.ones((4, 3, 2), "i8"), [0, 9, 0, 0], out=(np.zeros((4, 2, 3), "i8"), picked))
    assert list(picked) == [7] * 4


def test_no_floating_point_warnings(k):
    with warnings.catch_warnings(), np.errstate(all="raise"):
        warnings.simplefilter("error")
        for count in (1, 5, 100_001):
            assert np.isfinite(k.safe_log(np.resize([1.0, 0, -1], count))).all()


def test_pickling(k):
    for function in (k.plus, k.normalize, k.polar, k.set_threads):
        assert pickle.loads(pickle.dumps(function)) is function
