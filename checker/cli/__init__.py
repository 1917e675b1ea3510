"""The `stepcheck` command."""

import contextlib
import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence

from checker.cli.arguments import build_parser
from checker.results.result import Exit
from checker.run.worker import RARE_COLLECTIONS

INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a terminal that lacks δ is no reason to fail
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5_000))
    gc.set_threshold(*RARE_COLLECTIONS)
    parser = build_parser()
    try:
        arguments = parser.parse_args(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    if arguments.command is None:
        parser.print_help(sys.stderr)
        return Exit.BAD_INPUT
    try:
        from checker.cli.commands import dispatch

        code = dispatch(arguments)
        sys.stdout.flush()
        return int(code)
    except KeyboardInterrupt:
        print("\ninterrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return PIPE_CLOSED
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:  # the system refused, as a full disk does
            print(f"error: {error.strerror}{f': {error.filename}' if error.filename else ''}", file=sys.stderr)
            _drop_output()
            return Exit.BAD_INPUT
        traceback.print_exc()
        print("internal error: this is a fault in stepcheck, and says nothing about your input", file=sys.stderr)
        return Exit.INTERNAL_ERROR


def _drop_output() -> None:
    """Or else the interpreter fails again when it flushes at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
