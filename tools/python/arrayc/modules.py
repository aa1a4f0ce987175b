"""The cache of compiled modules. A file there has the hash of what it is made from in its name, appears whole by a
rename, and never changes. So processes need no lock: at worst two compile the same module."""

import hashlib
import importlib.util
import os
import re
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from . import cached
from .compiler import CompileError, executable, files_read, fingerprint, run

IMPORTING = threading.Lock()


def module_name(source: Path, options: Sequence[str]) -> str:
    digest = hashlib.sha256(fingerprint(executable()))
    # Messages at run time quote the names of the files. The folders of -I count only by what is found in them.
    folders = {position + 1 for position, option in enumerate(options) if option == "-I"}
    counted = [option for position, option in enumerate(options) if position not in folders]
    digest.update(repr([counted, [(path.name, path.read_bytes()) for path in files_read(source, options)]]).encode())
    stem = re.sub(r"^(?=[0-9])|\W", "_", source.stem[:64], flags=re.ASCII)
    return f"{stem}_{digest.hexdigest()[:32]}"


def build(source: Path, options: Sequence[str]) -> Path:
    """The module in the cache. If a file is edited while it is compiled, that is done again."""
    folder = cached.folder()
    while not (library := folder / f"{module_name(source, options)}.so").exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            made = Path(scratch, library.name)
            run(source, [*options, "--python", "-o", made])
            if module_name(source, options) == library.stem:
                made.with_suffix(".pyi").replace(library.with_suffix(".pyi"))
                made.replace(library)
                break
    return library


def as_list(options: Sequence[str]) -> list[str]:
    if isinstance(options, str):
        raise TypeError("options must be a list of strings, not one string")
    return list(options)


def load(path: str | os.PathLike[str], *, options: Sequence[str] = ()) -> ModuleType:
    """The module with the exports of a file. `options` are those of the command, such as `["-D", "N=4"]`."""
    library = build(Path(path), as_list(options))
    name = f"{cached.__name__}.{library.stem}"
    with IMPORTING:
        if name not in sys.modules:
            specification = importlib.util.spec_from_file_location(name, library)
            assert specification is not None
            assert specification.loader is not None
            module = importlib.util.module_from_spec(specification)
            specification.loader.exec_module(module)
            sys.modules[name] = module
        return sys.modules[name]


def compile(source: str, *, options: Sequence[str] = ()) -> ModuleType:
    """The same for the text of a program, which messages call `source.arr`. Its imports are in the current folder."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "source.arr")
        path.write_text(source, "utf-8")
        try:
            return load(path, options=["-I", ".", *as_list(options)])
        except CompileError as error:
            raise CompileError(error.diagnostics.replace(f"{folder}/", "")) from None
