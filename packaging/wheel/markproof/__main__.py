"""Replaces this process with the markproof program, so that signals and exit codes are the program's own."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).resolve().parent / "portable/bin/markproof"
    try:
        # Not os.environ: in the C locale Python adds LC_CTYPE to that, and the codec is owed the user's environment.
        entries = Path("/proc/self/environ").read_bytes().split(b"\0")
        environment = {name: value for name, _, value in (entry.partition(b"=") for entry in entries) if name}
        # A Python codec then sees the packages of the environment that markproof was installed in.
        if not environment.get(b"MARKPROOF_PYTHON"):
            environment[b"MARKPROOF_PYTHON"] = os.fsencode(sys.executable)
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.execve(program, [str(program), *sys.argv[1:]], environment)
    except OSError as error:
        print(f"markproof: cannot run {program}: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
