"""The language's `uniform`, in NumPy."""

from typing import Any

import numpy as np

from .arena import Array

WORD = 0xFFFF_FFFF


def halves(number: Any) -> tuple[Any, Any]:
    return number & WORD, number >> 32 & WORD


def blocks(seed: int, stream: int, count: int) -> Array:
    """The four words of each of the first blocks of Philox4x32-10."""
    a, b = halves(np.arange(count, dtype=np.uint64))
    c, d = (np.full(count, word, np.uint64) for word in halves(stream))
    first_key, second_key = halves(seed)
    for _ in range(10):
        (p_low, p_high), (q_low, q_high) = halves(a * 0xD251_1F53), halves(c * 0xCD9E_8D57)
        a, b, c, d = q_high ^ b ^ first_key, q_low, p_high ^ d ^ second_key, p_low
        first_key, second_key = (first_key + 0x9E37_79B9) & WORD, (second_key + 0xBB67_AE85) & WORD
    return np.stack([a, b, c, d], axis=1)


def uniform(dtype: np.dtype[Any], seed: int, stream: int, count: int) -> Any:
    words = blocks(seed, stream, (count + 1) // 2).ravel()
    if dtype == np.float32:
        return (words[:count] >> 8).astype(dtype) / 2**24
    return (words[1::2] << 21 | words[::2] >> 11)[:count].astype(dtype) / 2**53
