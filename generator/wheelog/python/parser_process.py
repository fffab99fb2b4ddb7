"""Runs libcst in a process of its own, because deeply nested source crashes its native parser."""

import atexit
import faulthandler
import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import NamedTuple

import msgspec

from wheelog.model.errors import WheelogError

STARRED = "_starred_"  # stands for the stars in `[*a for a in b]` and `{**a for a in b}`
LONGEST_PARSE = 120  # seconds; a usual file takes a fiftieth of one
_READY = b"ready\n"
_processes: dict[int, subprocess.Popen[bytes]] = {}  # by their owner's id, as a fork needs its own
_one_at_a_time = threading.Lock()


class Rewritten(NamedTuple):
    """A module in the syntax of Python 3.11, with every statement on the line that it had."""

    text: str
    fields: dict[str, tuple[int, str]]  # the line and text of each f-string field, by the name in its place
    type_parameters: dict[int, str]  # by the line of their function or class


def rewrite_newer_syntax(text: str) -> Rewritten | None:
    """Return None if libcst refuses the text, crashes on it or takes too long."""
    with _one_at_a_time:
        process = _processes.get(os.getpid()) or _start()
        assert process.stdin and process.stdout
        reply = b""
        try:
            with suppress(BrokenPipeError):
                process.stdin.write(msgspec.json.encode(text.encode(errors="replace")) + b"\n")
                process.stdin.flush()
                reply = process.stdout.readline()
        finally:
            if not reply.endswith(b"\n"):
                _stop()
    return msgspec.json.decode(reply, type=Rewritten | None) if reply.endswith(b"\n") else None


def _start() -> subprocess.Popen[bytes]:
    process = _processes[os.getpid()] = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    assert process.stdout
    if process.stdout.readline() != _READY:
        _stop()
        raise WheelogError("libcst, which reads newer Python syntax, did not start. Install wheelog again.")
    return process


@atexit.register
def _stop() -> None:
    if process := _processes.pop(os.getpid(), None):
        with suppress(BrokenPipeError), process:
            process.kill()


def _serve() -> None:
    """Answer each line of input with one of output, until the owner closes the pipe."""
    from wheelog.python.newer_syntax import rewrite  # libcst is slow to import

    sys.setrecursionlimit(20_000)  # to libcst, each `elif` is one level deeper
    output = sys.stdout.buffer
    output.write(_READY)
    output.flush()
    for request in sys.stdin.buffer:
        faulthandler.dump_traceback_later(LONGEST_PARSE, exit=True)
        output.write(msgspec.json.encode(rewrite(msgspec.json.decode(request, type=bytes).decode())) + b"\n")
        output.flush()
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve()
