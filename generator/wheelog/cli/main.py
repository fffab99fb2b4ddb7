"""The entry point, and the one place where a failure becomes a message and an exit status."""

import gc
import sys
from importlib import import_module

from wheelog.cli.console import listen_to_the_core, say
from wheelog.model.errors import UsageError, WheelogError
from wheelog.runtime.failures import expected_failures


def main() -> int:
    try:
        with expected_failures():
            return _run(sys.argv[1:])
    except WheelogError as error:
        say(f"error: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        say("interrupted")
        return 130


def _run(argv: list[str]) -> int:
    # Imported here so that Ctrl-C is handled during start-up, and a query never loads the site's code.
    from wheelog.cli.arguments import COMMANDS, parse_arguments
    from wheelog.runtime.time_limit import enable_time_limits
    from wheelog.runtime.workers import relax_garbage_collector

    arguments = parse_arguments(argv)
    listen_to_the_core()
    enable_time_limits()
    relax_garbage_collector()
    module = import_module(f"wheelog.cli.{COMMANDS[arguments.command].module}")
    status: int | None = getattr(module, arguments.command)(arguments)
    gc.freeze()  # or Python scans every object once more on its way out
    return status or 0
