"""What no implementation of a kernel can avoid."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Work:
    """Bytes and floating-point operations. A math function counts as one operation, and integer arithmetic as none."""

    read: int = 0
    written: int = 0
    f32_flops: int = 0
    f64_flops: int = 0
