"""The `osteon` command."""

import signal
import sys

from osteon import _core


def main() -> None:
    """Runs the command line, and exits with its status."""
    # Python would only note a Ctrl-C, for after the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.main(["osteon", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
