"""Compiles array programs to extension modules, and keeps them for the next time."""

from .compiler import CompileError
from .modules import compile, load

__all__ = ["CompileError", "compile", "load"]
