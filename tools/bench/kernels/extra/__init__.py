"""Kernels as a user would first write them, most of them in several styles."""
