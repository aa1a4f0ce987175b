"""Kernels that are about the layout of rows: short, sparse, transposed, scanned or unaligned ones."""

from contextlib import nullcontext

from ..program import Parameter
from ..scopes import Variable
from .draft import Draft, listed, shape_of

# Each call lacks its axis and its closing bracket.
SCANS = ("cumsum({}", "cumsum({}", "scan(max, 0, max({}, 0)", "scan(fn(x, y) => x if y == 0 else y, 0, {}")


def short_rows(draft: Draft) -> None:
    """Sums over pairs of points, whose terms are small arrays."""
    draft.most_work = 1 << 18
    width = draft.pick("2", "3", "3", "4", "7")
    draft.take("a", ["n", width])
    draft.take("v", ["m", width])
    draft.take("w", ["m"])
    term = draft.pick("v[j] * w[j]", "(v[j] - a[i]) * w[j]", "v[j, ::-1] + a[i]", "a[i] * min(v[j] - a[i])")
    total = draft.narrowed(f"sum({term} for j in 0..m{draft.pick('', '', ' if j != i', ' if w[j] > 0')})")
    if draft.chance(0.5):
        draft.give(f"[{total} for i in 0..n]", ["n", width])
    else:
        draft.output("out", ["n", width])
        with draft.loops(["i in 0..n"]):
            draft.say(f"out[i] {draft.pick('=', '+=')} {total}")
    if draft.chance(0.5):
        draft.give(draft.narrowed("sum(v[j] * w[j] for j in 0..m)"), [width])


def transposition(draft: Draft) -> None:
    draft.element = draft.pick("u8", "i16", "f32", "i32", "f64", "i64", "c64", "c128")
    if draft.chance(0.25):
        extents, axes = ["n", "m", draft.pick("p", "3")], draft.random.sample(range(3), 3)
        draft.take("a", extents)
        draft.give(f"transpose(a, {listed([str(axis) for axis in axes])})", [extents[axis] for axis in axes])
        return
    draft.take("a", ["n", "m"])
    draft.output("out", ["m", "n"])
    if draft.chance(0.6):
        draft.say(draft.pick("out = a.T", "out += a.T", "out = a[::-1].T * 2", "out[1:, :-1] = a[1:, 1:].T"))
        return
    with draft.loops(draft.random.sample(["i in 0..n", draft.pick("j in 0..m", "j in 1..m")], 2)):
        draft.say(f"out[j, i] {draft.pick('=', '-=')} a[i, j]")


def scan(draft: Draft) -> None:
    draft.most_work = 1 << 20
    extents = draft.pick(["n"], ["n"], ["n", "m"])
    draft.take("a", extents)
    draft.output("out", extents)
    if len(extents) == 1 and draft.chance(0.3):
        draft.say(f"var total: {draft.element} = 1")
        with draft.block("for i in 0..n"):
            for text in draft.random.sample(["total += a[i]", "out[i] = total"], 2):
                draft.say(text)
        return
    source, axis = draft.pick("a", "a", "a[::-1]", "out"), draft.random.randrange(len(extents))
    scanned = f"{draft.pick(*SCANS).format(source)}, axis={axis})"
    draft.say(f"{draft.pick('out', 'out', 'out[::-1]')} = {draft.narrowed(scanned)}")


def sparse_rows(draft: Draft) -> None:
    """A sparse matrix of `p` elements, times a vector."""
    draft.most_work = 1 << 30
    index = draft.pick("i32", "i32", "i64", "u32")
    draft.parameters.append(Parameter(Variable("starts", index, shape_of(["n + 1"])), below="p + 1", is_sorted=True))
    draft.parameters.append(Parameter(Variable("columns", index, shape_of(["p"])), below="m"))
    draft.take("values", ["p"])
    draft.take("x", ["m"])
    steps, term = "j in starts[i]..starts[i + 1]", "values[j] * x[columns[j]]"
    if draft.chance(0.5):
        draft.give(f"[{draft.narrowed(f'sum({term} for {steps})')} for i in 0..n]", ["n"])
        return
    draft.output("y", ["n"])
    with draft.loops(["i in 0..n"]), draft.block(f"for {steps}"):
        draft.say(f"y[i] += {term}")


def fluxes(draft: Draft) -> None:
    """Each row adds to its neighbours too, perhaps in time steps."""
    draft.most_work = 1 << 20
    draft.element = draft.pick("i16", "i32", "i64")
    extents = draft.pick(["n"], ["n", "m"], ["n", "m"], ["n", "3"])
    draft.take("a", extents, is_mutable=True)
    draft.output("out", extents)
    reach, has_steps = draft.pick(1, 1, 2, 5), draft.chance(0.5)
    with draft.block(f"for t in 0..{draft.pick(1, 9, 20)}") if has_steps else nullcontext():
        with draft.loops([f"i in 0..n - {reach}"]):
            draft.say("out[i] += a[i] * 3")
            draft.say(f"out[i + {reach}] -= a[i]")
        draft.say("a[1:] += out[:-1]")


def offset_stores(draft: Draft) -> None:
    """Its results may be large enough for non-temporal stores."""
    draft.most_work = 5 << 20
    extents = draft.pick(["n"], ["n", "m"], ["n", "m"])
    draft.take("a", extents)
    draft.output("out", extents)
    before, after = draft.pick(0, 1, 3, 16, 17), draft.pick(0, 1, 5)
    target, source = f"out[..., {before}:{-after or ''}]", f"a[..., {after}:{-before or ''}]"
    draft.say(f"{target} {draft.pick('=', '+=')} {draft.pick('{}', '2 * {} + 1', '{}[..., ::-1]').format(source)}")
    if draft.chance(0.4):
        draft.give("sum(i64(out))", [], "i64")
