"""Drives the CUDA host side against the stand-in driver, which runs no kernel.

python stand_in_scenarios.py LIBRARY NAME
"""

import ctypes
import sys
from pathlib import Path

import numpy as np

from harness.contexts import Array, Context, Pointer, call_c, list_devices
from harness.library import Library, RunError
from harness.script import fails, same

X = np.arange(100_000, dtype=np.float32)


def count(name):
    driver = ctypes.CDLL("libcuda.so.1")
    driver.standInCount.restype = ctypes.c_int64
    return driver.standInCount(name.encode())


def devices_are_listed(library):
    assert list_devices(library) == [("cpu", 0, "CPU"), ("cuda", 0, "stand-in 0"), ("cuda", 1, "stand-in 1")]
    fails("DEVICE", Context.on, library, "cuda", 2)


def plain_calls_compile_and_allocate_once(library):
    library.call("total", X)
    before = count("cuMemAlloc_v2")
    for _ in range(3):
        library.call("total", X)
    library.call("total", X[:0])
    assert (count("cuModuleLoadDataEx"), count("cuMemAlloc_v2")) == (1, before)
    assert count("cuLaunchKernel") >= 8


def arrays_stay_on_the_device_across_steps(library):
    library.call("smooth", X.copy(), 100)
    assert count("cuLaunchKernel") >= 100
    assert X.nbytes <= count("bytes to the device") < X.nbytes + 1000
    assert X.nbytes <= count("bytes to the host") < X.nbytes + 1000


def contexts_copy_and_merge(library):
    first, second, far = Context.on(library, "cuda"), Context.on(library, "cuda"), Context.on(library, "cuda", 1)
    a, b, c = first.put(X), second.put(2 * X), far.put(3 * X)
    first.merge((a, "copy", b))
    same(a.get(), 2 * X)
    for _ in range(3):
        second.queue("axpy", 2, b, b)
        first.merge((a, "+", b), (a, "max", c), (a, "copy", c))
        second.merge((b, "*", a))
    same(a.get(), 3 * X)
    second.call("arrayc_free", Pointer(b.address))
    second.destroy()
    fails("MEMORY", far.empty, (1 << 31,), np.float32)
    fails("ARGUMENT", Array(far, X.ctypes.data, X).get)


def memory_of_another_gpu_is_refused(library):
    near, far = Context.on(library, "cuda"), Context.on(library, "cuda", 1)
    near.queue("doubled", far.put(X))
    fails("ARGUMENT", near.wait)
    assert count("cuLaunchKernel") == 0


def a_callers_stream_and_pointers_need_no_copy(library):
    driver, context, stream, array = ctypes.CDLL("libcuda.so.1"), Pointer(), Pointer(), Pointer()
    driver.cuInit(0)
    driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 100)
    driver.cuCtxPushCurrent_v2(context)
    driver.cuStreamCreate(ctypes.byref(stream), 0)
    driver.cuMemAlloc_v2(ctypes.byref(array), ctypes.c_size_t(X.nbytes))
    own = Context(library, "arrayc_context_create_cuda", 0, stream)
    x = Array(own, array.value, X)
    own.queue("doubled", x, out=[x])
    waits = count("cuStreamSynchronize")
    own.queue("doubled", x, out=[x])
    assert (count("cuLaunchKernel"), count("cuStreamSynchronize"), count("cuStreamCreate")) == (2, waits, 1)
    assert count("bytes to the device") + count("cuMemcpyDtoDAsync_v2") == 32

    default, queued = Context(library, "arrayc_context_create_cuda", 0, None), Context.on(library, "cuda")
    y, z = default.put(X), queued.put(X)
    own.merge((x, "copy", y), (x, "+", z))
    queued.merge((z, "copy", x))
    same(z.get(), X)
    own.destroy()
    driver.cuMemFree_v2(array)
    driver.cuStreamDestroy_v2(stream)
    driver.cuCtxPopCurrent_v2(ctypes.byref(context))
    driver.cuDevicePrimaryCtxRelease_v2(100)


def it_starts_again(library):
    for rounds in (1, 2):
        library.call("total", X)
        call_c(library, "arrayc_shutdown")
        assert count("cuModuleUnload") == rounds


def a_queued_call_is_awaited(library):
    context = Context.on(library, "cuda")
    context.queue("doubled", context.put(X))
    context.wait()


def a_busy_context_is_destroyed(library):
    context = Context.on(library, "cuda")
    context.queue("doubled", context.put(X))
    context.destroy()


SCENARIOS = [
    devices_are_listed,
    plain_calls_compile_and_allocate_once,
    arrays_stay_on_the_device_across_steps,
    contexts_copy_and_merge,
    memory_of_another_gpu_is_refused,
    a_callers_stream_and_pointers_need_no_copy,
    it_starts_again,
    a_queued_call_is_awaited,
    a_busy_context_is_destroyed,
]


def main(path, name):
    library = Library(Path(path), Path(__file__).with_name("api.arr").read_text())
    try:
        globals()[name](library)
    except RunError as error:
        sys.exit(str(error))
    call_c(library, "arrayc_shutdown")
    live = {each: count(each) for each in ("streams", "modules", "allocations", "references", "pushes")}
    assert not any(live.values()), live


if __name__ == "__main__":
    main(*sys.argv[1:])
