"""Runs the command in a fork of a process that has done its imports, which are most of a short run."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path

SLOW_IMPORTS = """
    wheelog.cli.queries wheelog.cli.sites wheelog.site.builder wheelog.site.extension wheelog.sources.index
    wheelog.config.mkdocs_file filelock pygit2 pygments.lexers.python material.plugins.search.plugin
"""
one_at_a_time = threading.Lock()


def run_forked(arguments, folder, env):
    with one_at_a_time, tempfile.TemporaryDirectory() as streams:
        print(json.dumps([arguments, str(folder), env, streams]), file=parent().stdin, flush=True)
        status = int(parent().stdout.readline())
        return subprocess.CompletedProcess(arguments, status, *(Path(streams, n).read_bytes() for n in "12"))


@cache
def parent():
    command = [sys.executable, "-P", __file__]
    env = {**os.environ, "NO_MKDOCS_2_WARNING": "1"}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env)


def become_the_command(arguments, folder, env, streams):
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in (1, 2):
        os.dup2(os.open(Path(streams, str(stream)), os.O_WRONLY | os.O_CREAT), stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["wheelog", *arguments]
    status = 1
    try:
        status = import_module("wheelog.cli.main").main()
    except SystemExit as leaving:
        status = leaving.code
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status or 0)


if __name__ == "__main__":
    for module in SLOW_IMPORTS.split():
        import_module(module)
    for request in sys.stdin:
        child = os.fork() or become_the_command(*json.loads(request))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
