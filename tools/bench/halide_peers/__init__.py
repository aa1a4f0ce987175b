"""Kernels in Halide. Each module has `prepare(scheduler, *args)`, which gives the call to time.

The scheduler is "adams", "mullapudi" or "manual". Every pipeline is compiled for the host and for the exact sizes.
Where the best form depends on the machine, several are compiled and the fastest is kept. Halide lists the contiguous
axis first.
"""
