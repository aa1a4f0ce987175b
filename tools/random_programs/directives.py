"""Writes a random schedule. Most directives are plausible, and some are chosen with no regard for what is legal."""

from collections.abc import Callable
from random import Random

from .stages import Loop, Stage

RECKLESS = 0.08
# A program has about five statement loops, and hardly any but a kernel's time loop can be skewed.
RECKLESS_SKEW = 0.01


class StageScheduler:
    """Each method gives a directive, or nothing if it finds none, and keeps track of the loops."""

    def __init__(self, random: Random, stage: Stage) -> None:
        self.random, self.stage, self.loops = random, stage, list(stage.loops)
        self.made = 0

    def pick(self, suits: Callable[[Loop], bool] = lambda _: True) -> Loop | None:
        is_reckless = self.random.random() < RECKLESS
        return self.random.choice([loop for loop in self.loops if is_reckless or suits(loop)] or [None])

    def fresh(self) -> str:
        self.made += 1
        return f"s{self.made}"

    def split(self) -> str:
        position = self.random.randrange(len(self.loops))
        loop = self.loops[position]
        outer, inner = Loop(self.fresh(), loop.is_independent), Loop(self.fresh(), loop.is_independent, True)
        self.loops[position : position + 1] = [outer, inner]
        return f"split({loop.name}, {outer.name}, {inner.name}, {self.random.choice((1, 2, 3, 4, 7, 8, 16, 32))})"

    def reorder(self) -> str:
        if len(self.loops) < 2:
            return ""
        positions = sorted(self.random.sample(range(len(self.loops)), self.random.randint(2, len(self.loops))))
        chosen = [self.loops[position] for position in positions]
        chosen = self.random.choice((chosen[::-1], self.random.sample(chosen, len(chosen))))
        for position, loop in zip(positions, chosen, strict=True):
            self.loops[position] = loop
        return f"reorder({', '.join(loop.name for loop in chosen)})"

    def collapse(self) -> str:
        pairs = [at for at in range(len(self.loops) - 1) if not self.loops[at + 1].name.startswith("s")]
        if not pairs:
            return ""
        position = self.random.choice(pairs)
        outer, inner = self.loops[position : position + 2]
        self.loops[position : position + 2] = [Loop(self.fresh(), outer.is_independent and inner.is_independent)]
        return f"collapse({outer.name}, {inner.name}, {self.loops[position].name})"

    def pack(self) -> str:
        if not self.stage.reads:
            return ""
        return f"stage({self.random.choice(self.stage.reads)}, {self.random.choice(self.loops).name})"

    def grouped(self, directive: str, loop: Loop | None, factors: tuple[int | str, ...]) -> str:
        if not loop:
            return ""
        takes_all = loop.is_constant and self.random.random() < 0.5
        return f"{directive}({loop.name}{'' if takes_all else f', {self.random.choice(factors)}'})"

    def vectorize(self) -> str:
        loop = self.pick(lambda loop: loop.is_independent and loop in self.loops[-2:])
        return self.grouped("vectorize", loop, (1, 2, 3, 4, 8, 8, 16, 16, 32, "auto"))

    def unroll(self) -> str:
        return self.grouped("unroll", self.pick(), (2, 3, 4))

    def mark(self, directive: str) -> str:
        loop = self.pick(lambda loop: directive == "serial" or (loop.is_independent and loop in self.loops[:2]))
        return f"{directive}({loop.name})" if loop else ""

    def directives(self) -> list[str]:
        """Those that change the nest mostly come first, as users write them."""
        changes = self.random.choices((self.split, self.split, self.reorder, self.reorder, self.collapse), k=3)
        marks: list[tuple[Callable[[], str], float]] = [
            (self.pack, 0.2),
            (lambda: self.mark("parallel"), 0.35),
            (self.vectorize, 0.4),
            (self.unroll, 0.25),
            (lambda: self.random.choice(("stream()", "stream()", "stream(auto)")), 0.15),
            (lambda: self.mark(self.random.choice(("serial", "gpu_blocks", "gpu_threads"))), 0.15),
        ]
        steps = changes[: self.random.randint(0, 3)] + [make for make, odds in marks if self.random.random() < odds]
        if self.random.random() < 0.15:
            self.random.shuffle(steps)
        return [text for make in steps if (text := make())]


def placement(random: Random, producer: Stage, consumer: StageScheduler) -> list[str]:
    choice = random.random()
    if choice < 0.25:
        return [random.choice(("inline()", "compute_root()"))]
    position = random.randrange(len(consumer.loops))
    lines = [f"compute_at({consumer.stage.name}, {consumer.loops[position].name})"]
    if choice > 0.6:
        lines.append(f"store_at({consumer.stage.name}, {consumer.loops[random.randint(0, max(position - 1, 0))].name})")
    return lines + (StageScheduler(random, producer).directives() if random.random() < 0.4 else [])


def skews(random: Random, stages: list[Stage]) -> list[str]:
    """Mostly for a loop over time steps, which kernels call `t`."""
    return [
        f"{stage.name}.skew({stage.loops[0].name}, {random.choice((1, 2, 2, 3, 4, 5, 8, 16, 'auto'))})"
        for stage in stages
        if not stage.is_expression and random.random() < (0.7 if stage.loops[0].name == "t" else RECKLESS_SKEW)
    ]


def random_schedule(seed: int, stages: list[Stage]) -> list[str]:
    """A line for each directive."""
    if not stages:
        return []
    random = Random(seed)
    skewed = skews(random, stages)
    return skewed if skewed and random.random() < 0.6 else skewed + stage_schedule(random, stages)


def stage_schedule(random: Random, stages: list[Stage]) -> list[str]:
    """For one stage and its producers."""
    stage = random.choices(stages, [len(each.loops) ** 2 for each in stages])[0]
    consumer = StageScheduler(random, stage)
    lines = [f"{stage.name}.{text}" for text in consumer.directives()]
    if random.random() < 0.1:
        condition = random.choice(("n < 8", "m > n", "n * m >= 64 and m % 2 == 1"))
        return lines + [f"{stage.name}.when({condition}).{text}" for text in StageScheduler(random, stage).directives()]
    while random.random() < 0.7:
        producers = [each for each in stages if each.is_expression and each.name in consumer.stage.reads]
        if not producers:
            break
        producer = random.choice(producers)
        texts = placement(random, producer, consumer)
        lines += [f"{producer.name}.{text}" for text in texts]
        if texts[0] == "inline()" or any(text.startswith(("split", "collapse")) for text in texts):
            break
        consumer = StageScheduler(random, producer)
    return lines or [f"{stage.name}.{consumer.split()}"]
