"""What the device API does on every back end. `tools/gpu-check` runs these too, where there is no pytest."""

import ctypes
import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from harness.contexts import OPERATIONS, TYPES, Array, Context, Pointer, call_c, list_devices
from harness.library import Library
from harness.script import fails, same

X = np.arange(100_000, dtype=np.float32) % 17 - 8


@dataclass
class Backend:
    kind: str
    library: Library
    # The same source in a library for the CPU.
    for_cpu: Library

    def context(self):
        return Context.on(self.library, self.kind)


def check_devices_are_listed(backend):
    devices = list_devices(backend.library)
    assert devices[0] == ("cpu", 0, "CPU")
    assert any(kind == backend.kind and index == 0 and name for kind, index, name in devices)
    assert list_devices(backend.for_cpu) == devices
    fails("DEVICE", Context.on, backend.library, backend.kind, 63)
    fails("ARGUMENT", Context, backend.library, "arrayc_context_create", 3, 0)


def check_calls_run_in_order(backend):
    context = backend.context()
    x, y = context.put(X), context.put(X)
    for _ in range(20):
        context.queue("axpy", 2, x, y)
    total = context.queue("total", y)
    same(y.get(), 41 * X)
    same(total.get(), 41 * X.sum())


def check_pointers_can_be_offset(backend):
    context = backend.context()
    x = context.put(X)
    context.queue("axpy", 1, x[:7], x[101:108])
    same(x[100:109].get(), X[100:109] + np.pad(X[:7], 1))


def check_the_host_takes_part(backend):
    context = backend.context()
    x = context.put(X)
    same(context.queue("sorted", x).get(), np.sort(2 * X) + 1)
    kept, length = context.queue("positives", x)
    same(kept[: length.get()].get(), X[X > 0])
    context.queue("smooth", x, 5)
    wanted = X.copy()
    backend.for_cpu.call("smooth", wanted, 5)
    same(x.get(), wanted)


def check_strides_and_complex_scalars_are_copied(backend):
    context = backend.context()
    z = np.array(2j, np.complex64)
    turned = context.queue("turned", z, context.put(X)[::-3])
    z[...] = 0
    same(turned.get(), 2j * X[::-3])


def check_interleaved_arrays_keep_each_others_elements(backend):
    context = backend.context()
    x, wanted, plain = context.put(X), X.copy(), X.copy()
    context.queue("running", x[::2], x[1::2])
    backend.for_cpu.call("running", wanted[::2], wanted[1::2])
    backend.library.call("running", plain[::2], plain[1::2])
    same((x.get(), plain), (wanted, wanted))


def check_results_may_overlap_inputs(backend):
    context = backend.context()
    x = context.put(X)
    context.queue("doubled", x, out=[x])
    context.queue("backwards", x, out=[x])
    context.queue("doubled", x[:-1], out=[x[1:]])
    same(x[1:].get(), 4 * X[::-1][:-1])


def check_await_reports_the_first_error(backend):
    context = backend.context()
    x, y = context.put(X[:10]), context.put(X[:10])
    first, second = context.put([0, 12]), context.put([15])
    context.queue("pick", x, first)
    context.queue("pick", x, second)
    context.queue("axpy", 1, x, y)
    fails("INDEX", y.get)
    fails("INDEX", context.wait)
    message = backend.library.handle.arrayc_last_error().decode()
    assert message.endswith("api.arr:6:54: index 12 is out of range for axis 0 of 'x' with size 10"), message
    context.wait()
    same(y.get(), X[:10])
    same(context.queue("pick", x, first[:1]).get(), X[:1])


def check_a_failed_kernel_comes_before_a_later_wrong_argument(backend):
    context = backend.context()
    x = context.put(X)
    context.queue("pick", x, context.put([-1]))
    context.merge((Array(context, 0, X), "+", x))
    fails("INDEX", context.wait)
    context.queue("doubled", x)
    context.merge((Array(context, 0, X), "+", x))
    fails("ARGUMENT", x.get)
    fails("ARGUMENT", context.wait)


def check_a_plain_call_may_overwrite_its_input(backend):
    x = X.copy()
    backend.library.call("backwards", x, out=[x])
    backend.library.call("doubled", x[:-1], out=[x[1:]])
    same(x[1:], 2 * X[::-1][:-1])


def check_nothing_is_written_after_an_error(backend):
    context = backend.context()
    x, wrong = context.put(X), context.put([-1])
    for size in (4, X.size):
        kept = context.put(0 * X[:size])
        for write in (partial(context.merge, (kept, "copy", x[:size])), partial(context.queue, "mark", kept)):
            context.queue("pick", x, wrong)
            write()
            fails("INDEX", context.wait)
            same(kept.get(), 0 * X[:size])


def check_wrong_arguments_are_refused(backend):
    context = backend.context()
    x = context.put(X)
    context.queue("axpy", 1, Array(context, 0, X), x)
    fails("ARGUMENT", context.wait)
    fails("ARGUMENT", context.call, "arrayc_free", Pointer(x.address + 4))
    fails("ARGUMENT", context.call, "arrayc_allocate", ctypes.c_int64(-1), ctypes.byref(Pointer()))
    fails("MEMORY", context.call, "arrayc_allocate", ctypes.c_int64(1 << 60), ctypes.byref(Pointer()))
    fails("ARGUMENT", call_c, backend.library, "arrayc_await", None)
    if backend.kind != "cpu":
        context.queue("doubled", Array(context, X.ctypes.data, X))
        fails("ARGUMENT", context.wait)
        fails("DEVICE", context.queue, "total", x, library=backend.for_cpu)
    context.call("arrayc_free", Pointer(x.address))
    fails("ARGUMENT", context.call, "arrayc_free", Pointer(x.address))
    context.destroy()
    fails("ARGUMENT", context.destroy)


def check_a_refused_call_writes_nothing(backend):
    context = backend.context()
    x, on_host = context.put(X), np.zeros((), np.float32)
    wrong = Array(context, 0 if backend.kind == "cpu" else on_host.ctypes.data, on_host)
    context.queue("raised", x, out=[wrong])
    fails("ARGUMENT", context.wait)
    same(x.get(), X)


def check_a_merge_rounds_as_its_own_caller_does(backend):
    context, libm, upward = backend.context(), ctypes.CDLL("libm.so.6"), 0x800
    one, tiny = context.put(np.ones(1, np.float32)), context.put(np.full(1, 1e-10, np.float32))
    libm.fesetround(upward)
    context.queue("total", one)
    libm.fesetround(0)
    context.merge((one, "+", tiny))
    same(one.get(), [1])


def check_each_type_and_operation_merges(backend):
    first, second = backend.context(), backend.context()
    functions = (np.add, np.multiply, np.minimum, np.maximum, lambda _, source: source)
    rng = np.random.default_rng(0)
    for dtype, (operation, function) in itertools.product(TYPES, zip(OPERATIONS, functions, strict=True)):
        left, right = rng.integers(-100, 100, (2, 1001))
        left, right = (left > 0, right > 0) if dtype.kind == "b" else (left.astype(dtype), right.astype(dtype))
        if dtype.kind == "c":
            left, right = left + 2j * right, right - 1j * left
        if dtype.kind == "f":
            left[3], right[5] = np.nan, np.nan
        target, source = first.put(left), second.put(right)
        if dtype.kind == "c" and operation in ("min", "max"):
            fails("ARGUMENT", first.merge, (target, operation, source))
        else:
            first.merge((target, operation, source))
            same(target.get(), function(left, right))


def check_a_merge_comes_between_the_work_of_its_source(backend):
    first, second = backend.context(), backend.context()
    sum_so_far, x, y = first.put(0 * X), second.put(X), second.put(0 * X)
    for _ in range(10):
        second.queue("axpy", 1, x, y)
        first.merge((sum_so_far, "+", y))
    same(sum_so_far.get(), 55 * X)


def check_several_arrays_merge_across_devices(backend):
    own, other, cpu = backend.context(), backend.context(), Context.on(backend.for_cpu, "cpu")
    large = np.resize(X, 5_000_000)
    a, b, on_cpu = own.put(large), own.put(X), cpu.put(large)
    own.merge((a, "+", on_cpu), (b, "max", other.put(-X)), (b, "*", b), (a[: X.size], "+", b))
    cpu.merge((on_cpu, "copy", a))
    same(on_cpu.get(), 2 * large + np.pad(X * X, (0, large.size - X.size)))
    fails("ARGUMENT", own.merge, (b, "+", b), (a[1:], "+", a[:-1]))
    same(b.get(), X * X)


def check_a_merge_passes_on_an_error(backend):
    first, second = backend.context(), backend.context()
    target = first.put(X[:1])
    first.merge((target, "+", second.queue("pick", second.put(X), second.put([-1]))))
    fails("INDEX", first.wait)
    fails("INDEX", second.wait)
    same(target.get(), X[:1])


def check_contexts_merge_from_each_other_at_once(backend):
    contexts = [backend.context() for _ in range(3)]
    arrays = [context.put(X + number) for number, context in enumerate(contexts)]

    def gather(number):
        for _ in range(20):
            contexts[number].merge(*((arrays[number], "max", other) for other in arrays))
        return arrays[number].get()

    with ThreadPoolExecutor(3) as pool:
        same(tuple(pool.map(gather, range(3))), [X + 2] * 3)


def check_groups_of_cpu_threads(backend):
    large = np.resize(X, 3_000_000)
    groups = [Context(backend.library, "arrayc_context_create_cpu", threads) for threads in (1, 3, 2)]
    results = [group.queue("doubled", group.put(large), library=backend.for_cpu) for group in groups]
    same(tuple(result.get() for result in results), [2 * large] * 3)
    fails("ARGUMENT", Context, backend.library, "arrayc_context_create_cpu", 0)


def check_it_starts_again_after_shutdown(backend):
    for _ in range(2):
        context = backend.context()
        same(backend.library.call("total", X), X.sum())
        context.queue("pick", context.put(X), context.put([-1]))
        fails("INDEX", call_c, backend.library, "arrayc_shutdown")
        fails("ARGUMENT", context.destroy)


def run(check, backend):
    try:
        check(backend)
    finally:
        backend.library.handle.arrayc_shutdown()


CHECKS = [value for name, value in list(globals().items()) if name.startswith("check_")]
