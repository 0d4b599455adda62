"""The `headrace` command, from the library that the package has anyway."""

import os
import signal
import sys

from headrace import _native


def main() -> int:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command_line([b"headrace", *map(os.fsencode, sys.argv[1:])])


if __name__ == "__main__":
    sys.exit(main())
