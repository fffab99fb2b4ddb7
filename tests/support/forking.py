"""Runs the command in a fork of a process that has done its imports, which are most of a short run."""

import gc
import json
import os
import subprocess
import sys
import tempfile
import threading
import traceback
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

SLOW_IMPORTS = """
    wheelog.cli.queries wheelog.cli.sites wheelog.site.build.builder wheelog.site.extension
    wheelog.sources.index wheelog.config.mkdocs_file
    filelock pygit2 platformdirs material.plugins.search.plugin mkdocs.__main__
"""
PROGRAMS = ("wheelog", "mkdocs")
one_at_a_time = threading.Lock()


def run_forked(command, folder, env):
    with one_at_a_time, tempfile.TemporaryDirectory() as streams:
        print(json.dumps([command, str(folder), env, streams]), file=parent().stdin, flush=True)
        status = int(parent().stdout.readline())
        return subprocess.CompletedProcess(command, status, *(Path(streams, n).read_bytes() for n in "12"))


@cache
def parent():
    command = [sys.executable, "-P", __file__]
    env = {**os.environ, "NO_MKDOCS_2_WARNING": "1"}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env)


def become_the_command(main, command, folder, env, streams):
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in (1, 2):
        os.dup2(os.open(Path(streams, str(stream)), os.O_WRONLY | os.O_CREAT), stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = command
    status = 1
    try:
        status = main()
    except SystemExit as leaving:
        status = leaving.code
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status or 0)


def warm_up_libraries():
    """They compile their patterns on first use. Nothing of wheelog's runs here: its caches start empty."""
    from markdown import markdown
    from pygments.lexers import get_lexer_for_filename

    for module in SLOW_IMPORTS.split():
        import_module(module)
    for name in ("a.py", "a.md", "a.json", "a.toml"):
        get_lexer_for_filename(name)
    markdown("# a", extensions=["toc", "tables", "fenced_code", "attr_list", "pymdownx.superfences"])


def share_compiled_templates(folder):
    """Jinja's own cache, which checks a template's source. What else shapes the code is in the file name."""
    from jinja2 import Environment, FileSystemBytecodeCache

    plain = Environment.__init__

    def with_cache(self, *arguments, **options):
        plain(self, *arguments, **options)
        shape = f"{bool(self.finalize)}-{bool(self.autoescape)}-{self.trim_blocks}"
        self.bytecode_cache = FileSystemBytecodeCache(folder, f"{shape}-%s")

    Environment.__init__ = with_cache


def serve_requests():
    scripts = entry_points(group="console_scripts")
    mains = {name: scripts[name].load() for name in PROGRAMS}
    gc.freeze()  # a collection in a fork would copy every page of memory that it visits
    for request in sys.stdin:
        command, *surroundings = json.loads(request)
        child = os.fork() or become_the_command(mains[command[0]], command, *surroundings)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as compiled:
        warm_up_libraries()
        share_compiled_templates(compiled)
        serve_requests()
