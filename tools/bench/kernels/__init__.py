"""The kernels. Each is NAME.arr, with an export called NAME, and NAME.py, which defines:

    inputs(small)        seeded arguments; tiny odd sizes if small
    reference(*args)     idiomatic NumPy or SciPy: the wanted result, and the `numpy` peer
    work(*args)          the least memory traffic and arithmetic, as a Work
    TOLERANCE            optional: the float error allowed, as a share of that result's largest magnitude.
                         The default is 2e-5 for f32 and 1e-11 for f64. Integers must be equal
    OUTLIERS             optional: the share of a result's elements that may be wrong. The default is none
    with_numba(*args), with_jax(*args), with_c(lib, *args)
                         optional peers. Each imports what it needs, and returns a call without arguments that gives
                         the result. `lib` is NAME.c, compiled and loaded

An export called NAME_STYLE is the same computation written in another style. Kernels are pure, so every call does the
same work. The Halide and TVM peers are in packages of their own.
"""
