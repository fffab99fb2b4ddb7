"""The entry point, and the one place where a failure becomes a message and an exit status."""

import errno
import gc
import sys
from importlib import import_module

from wheelog.cli.console import listen_to_the_core, say
from wheelog.model.addresses import without_credentials
from wheelog.model.errors import UsageError, WheelogError


def main() -> int:
    try:
        return _run(sys.argv[1:])
    except WheelogError as error:
        say(f"error: {without_credentials(str(error))}")
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = "Free some disk space" if full else "Check the path and its permissions"
        where = f"{error.filename}: " if error.filename else ""
        say(f"error: {where}{error.strerror or error}. {fix}, then run again.")
        return 1
    except MemoryError:
        say("error: out of memory. Run again with fewer --jobs or a lower --max-text-size.")
        return 1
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
