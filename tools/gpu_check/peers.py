"""The kernels in CuPy, PyTorch and JAX, as their users would write them.

CuPy and PyTorch share one version of each kernel, in the names that both have. JAX has that of the CPU benchmark.
"""

import importlib
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from bench.checking import as_arrays

# It queues a call, waits for all of them, and brings a result to the host.
Peer = tuple[Callable[[], Any], Callable[[], Any], Callable[[Any], list[np.ndarray]]]


def is_torch(xp: Any) -> bool:
    return bool(xp.__name__ == "torch")


def black_scholes(xp: Any, kernel: Any, *arguments: Any) -> Any:
    return kernel.prices(xp, xp.erf if is_torch(xp) else importlib.import_module("cupyx.scipy.special").erf, *arguments)


def conv2d(xp: Any, _: Any, x: Any, weights: Any, bias: Any) -> Any:
    if is_torch(xp):
        return (
            xp.nn.functional.conv2d(x.permute(0, 3, 1, 2), weights.permute(3, 2, 0, 1), bias).relu().permute(0, 2, 3, 1)
        )
    rows, columns = x.shape[1] - 2, x.shape[2] - 2
    return xp.maximum(
        sum(x[:, p : p + rows, q : q + columns] @ weights[p, q] for p in range(3) for q in range(3)) + bias, 0
    )


def jacobi(_: Any, kernel: Any, start: Any, steps: int) -> Any:
    u = start + 0
    for _step in range(steps):
        u[1:-1, 1:-1] = kernel.interior(u)
    return u


def kmeans_step(xp: Any, _: Any, points: Any, centres: Any) -> Any:
    nearest = (0.5 * (centres * centres).sum(1) - points @ centres.T).argmin(1)
    counts, sums = xp.bincount(nearest, minlength=len(centres)), xp.zeros_like(centres)
    sums.index_add_(0, nearest, points) if is_torch(xp) else xp.add.at(sums, nearest, points)
    return sums / xp.asarray(counts.clip(1, None), dtype=xp.float32)[:, None], counts


def layer_norm(xp: Any, kernel: Any, x: Any, gain: Any, bias: Any) -> Any:
    return (
        xp.nn.functional.layer_norm(x, gain.shape, gain, bias) if is_torch(xp) else kernel.reference(x, gain, bias, xp)
    )


def mandelbrot(xp: Any, _: Any, xs: Any, ys: Any, limit: int) -> Any:
    x = y = 0 * (xs + ys[:, None])
    count = xp.zeros_like(x, dtype=xp.int32)
    for _step in range(limit):
        count += x * x + y * y <= 4
        x, y = x * x - y * y + xs, 2 * x * y + ys[:, None]
    return count


def nbody(_: Any, _kernel: Any, position: Any, mass: Any) -> Any:
    offsets = position - position[:, None]
    return (offsets * (mass * ((offsets * offsets).sum(2) + 0.01) ** -1.5)[:, :, None]).sum(1)


def spmv(xp: Any, _: Any, starts: Any, columns: Any, values: Any, x: Any) -> Any:
    shape = len(x), len(x)
    if is_torch(xp):
        return xp.sparse_csr_tensor(starts, columns, values, shape) @ x
    return importlib.import_module("cupyx.scipy.sparse").csr_matrix((values, columns, starts), shape=shape) @ x


# The others are the kernel's `reference` as it stands.
VERSIONS: dict[str, Callable[..., Any]] = {
    **{
        each.__name__: each
        for each in (black_scholes, conv2d, jacobi, kmeans_step, layer_norm, mandelbrot, nbody, spmv)
    },
    "histogram": lambda xp, _, pixels: xp.bincount(pixels, minlength=256),
    "logistic_gradient": lambda xp, _, x, w, y: x.T @ (1 / (1 + xp.exp(-(x @ w))) - y),
    "normalize": lambda xp, kernel, x, y: kernel.reference(x, y, xp),
    "prefix_sum": lambda _, _kernel, x: x.cumsum(0),
    "softmax": lambda xp, kernel, x: x.softmax(1) if is_torch(xp) else kernel.reference(x),
    "transposed": lambda xp, _, x: x.T.contiguous() if is_torch(xp) else x.T.copy(),
}


def prepare_peer(peer: str, name: str, kernel: Any, arguments: Sequence[Any]) -> Peer:
    if peer == "jax":
        # Each call of this one waits. Without the setting, a product of `f32` would round to 10 bits.
        os.environ |= {"JAX_PLATFORMS": "cuda", "JAX_DEFAULT_MATMUL_PRECISION": "highest"}
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        return kernel.with_jax(*arguments), lambda: None, as_arrays
    xp = importlib.import_module(peer)
    if is_torch(xp):
        xp.backends.cudnn.allow_tf32 = False
    place = (lambda array: xp.from_numpy(array).cuda()) if is_torch(xp) else xp.asarray
    placed = [place(each) if isinstance(each, np.ndarray) else np.asarray(each).item() for each in arguments]
    version = partial(VERSIONS[name], xp, kernel) if name in VERSIONS else kernel.reference

    def fetch(result: Any) -> list[np.ndarray]:
        parts = result if isinstance(result, tuple) else [result]
        return [part.cpu().numpy() if is_torch(xp) else part.get() for part in parts]

    return partial(version, *placed), xp.cuda.synchronize if is_torch(xp) else xp.cuda.Device().synchronize, fetch
