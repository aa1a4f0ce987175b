import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def workspace(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Each test runs in a folder of its own, which holds the programs of this one."""
    for path in [*HERE.glob("*.arr"), *HERE.glob("*.c"), *HERE.glob("*.cpp")]:
        shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)
