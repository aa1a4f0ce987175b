"""The modules in the cache are those of this package, so any process that shares the cache can unpickle them."""

import os
from pathlib import Path


def folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "arrayc/modules")
    return Path(os.environ.get("ARRAYC_CACHE") or usual).resolve()


__path__ = [str(folder())]
