"""Kernels that use each element many times: matrix products, filters and searches."""

from .draft import Draft, listed

TERMS = ("{} * {}", "{} * {}", "{} * {}", "({0} - {1}) * ({0} - {1})", "({} - {}) ** 2", "abs({} - {})", "min({}, {})")


def take_matrix(draft: Draft, name: str, extents: list[str], indices: list[str]) -> tuple[str, str]:
    """It may be stored transposed. Gives the matrix, and one element of it."""
    if draft.chance(0.4):
        draft.take(name, extents[::-1])
        return f"{name}.T", f"{name}[{listed(indices[::-1])}]"
    draft.take(name, extents)
    return name, f"{name}[{listed(indices)}]"


def take_factors(draft: Draft, depth: str) -> tuple[str, str]:
    """Gives their product, and a term of element `i, j` of something like it."""
    draft.most_work = 1 << 23
    left, left_element = take_matrix(draft, "a", ["n", depth], ["i", "l"])
    right, right_element = take_matrix(draft, "b", [depth, "m"], ["l", "j"])
    if depth != "p":
        draft.most_work = 1 << 18
    return f"{left} @ {right}", draft.pick(*TERMS).format(left_element, right_element)


def product(draft: Draft) -> None:
    depth = draft.pick("p", "p", "p", "p", "3", "20")
    whole, term = take_factors(draft, depth)
    steps = f"l in {draft.pick('0', '0', '0', '1')}..{depth}"
    finish = draft.pick("{}", "{}", "max({}, 0)", "2 * ({}) + 1")
    match draft.pick("whole", "comprehension", "loops"):
        case "whole":
            draft.give(finish.format(draft.narrowed(whole)), ["n", "m"])
        case "comprehension":
            total = draft.narrowed(f"{draft.pick('sum', 'sum', 'sum', 'max')}({term} for {steps})")
            draft.give(f"[{finish.format(total)} for i in 0..n, j in 0..m]", ["n", "m"])
        case _:
            draft.output("c", ["n", "m"])
            with draft.loops(["i in 0..n", draft.pick("j in 0..m", "j in 0..m", "j in 1..m", "j in 0..min(i, m)")]):
                draft.say(f"var total: {draft.element} = {draft.pick('0', '0', '3', 'c[i, j]')}")
                with draft.block(f"for {steps}"):
                    draft.say(f"total {draft.pick('+=', '+=', '-=')} {term}")
                draft.say(f"c[i, j] {draft.pick('=', '+=')} {finish.format('total')}")


def product_in_memory(draft: Draft) -> None:
    _, term = take_factors(draft, "p")
    draft.output("c", ["n", "m"])
    ranges = ["i in 0..n", draft.pick("j in 0..m", "j in 0..m", "j in 1..m - 1"), "l in 0..p"]
    update = draft.pick("c[i, j] += {}", "c[i, j] += {}", "c[i, j] -= {}", "c[i, j] = c[i, j] + {}")
    if draft.chance(0.25):
        with draft.loops(ranges[:2]):
            draft.say(draft.pick("c[i, j] = 0", "c[i, j] *= 2"))
            with draft.block(f"for {ranges[2]}"):
                draft.say(update.format(term))
        return
    draft.random.shuffle(ranges)
    with draft.loops(ranges, may_be_parallel="= c" not in update):
        draft.say(update.format(term))


def filter_loops(draft: Draft) -> None:
    taps = draft.pick("m", "m", "3", "8", "31")
    draft.most_work = 1 << 22 if taps == "m" else 1 << 17
    draft.take("x", ["n"])
    draft.take("h", [taps])
    target, sample, count, length = draft.pick(
        ("i", "x[i + j]", f"n - {taps} + 1", f"n - {taps} + 1"),
        ("i", f"x[i + {taps} - 1 - j]", f"n - {taps} + 1", f"n - {taps} + 1"),
        ("i", "x[max(i - j, 0)]", "n", "n"),
        ("i", "x[(i + j) % n]", "n", "n"),
        ("i", "(x[i - j] if i >= j else 0)", "n", "n"),
        ("i + j", "x[i]", "n", f"n + {taps} - 1"),
    )
    if target == "i" and draft.chance(0.3):
        total = draft.narrowed(f"sum({sample} * h[j] for j in 0..{taps})")
        draft.give(f"[{total} for i in 0..{count}]", [length])
        return
    draft.output("y", [length])
    with draft.loops(draft.random.sample([f"i in 0..{count}", f"j in 0..{taps}"], 2)):
        draft.say(f"y[{target}] += {sample} * h[j]")


def nearest(draft: Draft) -> None:
    depth = draft.pick("p", "p", "p", "2", "3", "16")
    _, term = take_factors(draft, depth)
    distance = draft.narrowed(f"sum({term} for l in 0..{depth})")
    if draft.chance(0.5):
        search = draft.pick("argmin", "argmin", "argmax", "min")
        element = draft.element if search == "min" else "i64"
        draft.give(f"[{search}({distance} for j in 0..m) for i in 0..n]", ["n"], element)
        return
    draft.say("var labels = zeros(i64[n])")
    draft.give("labels", ["n"], "i64")
    draft.output("least", ["n"])
    with draft.loops(["i in 0..n"]):
        draft.say(f"var best: {draft.element} = 127")
        draft.say("var label = -1")
        with draft.block("for j in 0..m"):
            draft.say(f"let distance = {distance}")
            with draft.block(f"if distance {draft.pick('<', '<=')} best{draft.pick('', ' or j == 0')}"):
                draft.say("best = distance")
                draft.say("label = j")
        draft.say("labels[i] = label")
        draft.say("least[i] = best")
