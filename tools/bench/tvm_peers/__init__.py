"""Kernels in TVM. Each module has `prepare(scheduler, *args)`, which gives the call to time.

The scheduler is "manual", or "tuned" for MetaSchedule's search. Every function is compiled for the host and for the
exact sizes. Where the best manual schedule depends on the machine, several are compiled and the fastest is kept.
"""
