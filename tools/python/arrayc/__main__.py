"""The `arrayc` command."""

import os
import sys

from .compiler import executable


def main() -> None:
    os.execv(executable(), ["arrayc", *sys.argv[1:]])


if __name__ == "__main__":
    main()
