"""The `agnometer` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Runs the command line. Ctrl-C ends it at once; outputs are atomic, so that is safe."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["agnometer", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
