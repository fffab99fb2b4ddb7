"""The commands and their flags."""

import argparse
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from wheelog import __version__
from wheelog.cli.fail_on import parse_fail_on
from wheelog.config.settings import OPTIONS, Group
from wheelog.model.errors import UsageError, did_you_mean

FEWEST_CHARS = 500  # room for a title and for saying what was left out
_TITLES: dict[Group, str] = {
    "source": "where releases come from",
    "selection": "which releases and files",
    "summary": "summaries",
    "page": "pages",
    "site": "the site",
    "lock": "a lock file's site",
    "limit": "limits",
}
_WITHOUT_LOCK = tuple(group for group in _TITLES if group != "lock")
_READING: tuple[Group, ...] = ("source", "selection", "summary", "limit")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\nSee `{self.prog} --help`.")


def parse_arguments(argv: list[str]) -> Namespace:
    parser = _Parser(
        prog="wheelog",
        description="See what really changed between the releases of a Python package.",
        epilog="Try: wheelog serve flyte --last 5",
    )
    parser.add_argument("--version", action="version", version=f"wheelog {__version__}")
    if argv[:1] == ["help"]:
        argv = [*argv[1:2], "--help"]
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        sub = commands.add_parser(
            name,
            help=command.summary,
            description=command.summary,
            usage=f"wheelog {name} {command.usage} [options]",
            allow_abbrev=False,
        )
        if name in argv[:1]:
            command.declare(sub)
            if name != "init":
                sub.add_argument(
                    "-f", "--config-file", type=Path, metavar="FILE", help="(default: mkdocs.yml)"
                )
            _add_options(sub, command.groups)

    if not argv:
        parser.print_help()
        raise SystemExit(2)
    if argv[0] not in commands.choices:
        if not argv[0].startswith("-"):
            parser.error(f"there is no command {argv[0]!r}.{did_you_mean(argv[0], commands.choices)}")
        return parser.parse_args(argv)
    # Parsed by the command itself, so that flags may stand between its operands.
    chosen = commands.choices[argv[0]]
    arguments, unknown = chosen.parse_known_intermixed_args(argv[1:], Namespace(command=argv[0]))
    if unknown:
        flags = [word for word in chosen.format_help().split() if word.startswith("--")]
        word = unknown[0].partition("=")[0]
        is_format = word in ("--json", "--markdown", "--patch") and "--format" in flags
        hint = f" Did you mean --format {word[2:]}?" if is_format else did_you_mean(word, flags)
        chosen.error(f"unknown argument {word}.{hint}")
    if given_options(arguments).keys() >= {"index_url", "find_links"}:
        chosen.error("give either --index-url or --find-links.")
    return arguments


def given_options(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in OPTIONS}


def _packages(parser: ArgumentParser) -> None:
    parser.add_argument("packages", nargs="*", metavar="PKG", help="without any, the packages in mkdocs.yml")
    parser.add_argument(
        "-r", "--requirements", action="append", default=[], type=Path, metavar="FILE",
        help="take the packages from a requirements file",
    )  # fmt: skip


def _folder_of_packages(out: str, parser: ArgumentParser) -> None:
    _packages(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help=out)
    parser.add_argument(
        "--merge", action="store_true", help="fetch nothing: use package folders made elsewhere"
    )


def _serve(parser: ArgumentParser) -> None:
    _packages(parser)
    parser.add_argument(
        "--port", type=int, default=8000, metavar="N", help="0 picks a free one (default: 8000)"
    )


def _init(parser: ArgumentParser) -> None:
    _packages(parser)
    add = parser.add_argument
    add("--matrix", action="store_true", help="give each package its own Actions job")
    add("--review", action="store_true", help="write a pull-request workflow for `review` instead")
    add("--install-from", metavar="SOURCE", help="where the workflow gets wheelog, such as git+URL")


def _releases(parser: ArgumentParser) -> None:
    parser.add_argument("package", metavar="PKG", help="the package's name")
    _output(parser, "text", "json")


def _diff(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "operands", nargs="+", metavar="PKG OLD NEW",
        help="each side is a version, `latest` or a local archive; OLD..NEW works too; "
        "a PATH is a file, a folder, a pattern or any part of a path",
    )  # fmt: skip
    add("--summary", action="store_true", help="the summary, without the diffs")
    add("--stat", action="store_true", help="a line for each changed file, without the diffs")
    add("--name-only", action="store_true", help="only the paths of the changed files")
    add(
        "--symbol", metavar="NAME", help="only the changed definitions that this one can reach, nearest first"
    )
    add("--traceback", metavar="FILE", help="the same for the frames of a traceback; - is standard input")
    add("-U", "--unified", type=_number(0), default=3, metavar="N", help="lines of context (default: 3)")
    add("-w", "--ignore-all-space", action="store_true", help="hide changes to white space in the diffs")
    _output(parser, "text", "markdown", "patch", "json")
    _gates(parser)


def _log(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("package", metavar="PKG", help="the package's name; alone, it gives a headline for each release")
    add("path", nargs="?", metavar="PATH", help="a path or any part of one; with -S, a filter")
    subject = parser.add_mutually_exclusive_group().add_argument
    subject("-S", dest="word", metavar="WORD", help="a word or dotted name; several must all occur")
    subject("--symbol", metavar="NAME", help="a function, method or class, such as Image.from_uv_script")
    add("-p", "--patch", action="store_true", help="show each change's diff; with -S, the word's hunks")
    _output(parser, "text", "markdown", "json")


def _review(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("locks", nargs="*", type=Path, metavar="OLD NEW", help="two lock files; with --base, one or none")
    add("--base", metavar="REF", help="compare each changed lock file with the one at this git ref")
    add(
        "--source", dest="own_code", type=Path, metavar="DIR",
        help="your own code (default: the new lock file's folder)",
    )  # fmt: skip
    add("--out", type=Path, metavar="DIR", help="also build a site of the report, with each upgrade's diffs")
    add("--all", action="store_true", help="list what the text report would only count")
    _output(parser, "text", "markdown", "json", "github")
    _gates(parser)


def _outdated(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("lock_file", nargs="?", type=Path, metavar="LOCK", help="(default: the lock file in this folder)")
    add("--out", type=Path, metavar="DIR", help="also build the lock's site, as `build --lock` does")
    add("--all", action="store_true", help="list what the text report would only count")
    _output(parser, "text", "markdown", "json", "github")
    _gates(parser)


def _cache(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=["info", "prune"], help="show what the cache holds, or trim it")
    size = _converter(OPTIONS["max_site_size"].parse)
    parser.add_argument("--max-size", type=size, metavar="SIZE", help="what `prune` may leave, such as 5GB")


def _output(parser: ArgumentParser, *formats: str) -> None:
    add = parser.add_argument
    add("--format", choices=formats, default="text", help="(default: text)")
    add(
        "--color", nargs="?", choices=["auto", "always", "never"], default="auto", const="always",
        help="(default: auto, which is on a terminal)",
    )  # fmt: skip
    add("--no-pager", action="store_true", help="print directly, even on a terminal")


def _gates(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--max-chars", type=_number(FEWEST_CHARS), metavar="N",
        help="keep text or Markdown within N characters, and say what was left out",
    )  # fmt: skip
    parser.add_argument(
        "--fail-on", type=_converter(parse_fail_on), action="extend", default=[], metavar="LIST",
        help="exit with status 3 on any of these API categories or finding kinds, as in breaking,findings",
    )  # fmt: skip


class Command(NamedTuple):
    module: str  # in this folder; it has a function of the command's name
    summary: str
    usage: str
    declare: Callable[[ArgumentParser], None]
    groups: tuple[Group, ...] = tuple(_TITLES)


# fmt: off
COMMANDS = {
    "build": Command("sites", "generate the changelog and build it into a site", "[PKG... | --lock FILE]",
        partial(_folder_of_packages, "the site's folder (default: site)")),
    "serve": Command("sites", "build the site and serve it on this machine", "[PKG... | --lock FILE]",
        _serve),
    "generate": Command("sites", "write the Markdown pages, data and assets", "[PKG... | --lock FILE]",
        partial(_folder_of_packages, "the changelog's root (default: docs/changelog)")),
    "init": Command("sites", "write a GitHub Pages repository or a workflow into this folder",
        "(PKG... | --lock FILE | --review)", _init),
    "releases": Command("queries", "list the releases, with the file chosen for each", "PKG",
        _releases, _READING),
    "diff": Command("queries", "compare two releases, published or local",
        "(PKG OLD NEW | A.whl B.whl) [PATH...]", _diff, _READING),
    "log": Command("queries", "show the changelog, or the history of a file, a word or a definition",
        "PKG [PATH] [-S WORD | --symbol NAME]", _log, _READING),
    "review": Command("review", "show what a lock-file upgrade changes, and what it breaks",
        "(OLD NEW | --base REF [LOCK])", _review, _WITHOUT_LOCK),
    "outdated": Command("review", "show what is newer than each pin of a lock file, and how far it can move",
        "[LOCK]", _outdated),
    "cache": Command("cache", "show or trim the cache", "(info | prune)", _cache, ("source",)),
}
# fmt: on


class _AddUp(argparse.Action):
    """An action for a repeated flag: it adds to a list of values, and replaces any other value."""

    def __call__(self, parser: ArgumentParser, into: Namespace, value: Any, flag: str | None = None) -> None:
        setattr(into, self.dest, getattr(into, self.dest, ()) + value if isinstance(value, tuple) else value)


def _add_options(parser: ArgumentParser, groups: tuple[Group, ...]) -> None:
    for group in groups:
        section = parser.add_argument_group(_TITLES[group], argument_default=argparse.SUPPRESS)
        for option in (option for option in OPTIONS.values() if option.group == group):
            text = option.help + (f" (default: {option.shown_default})" if option.shown_default else "")
            if option.metavar:
                convert = _converter(option.parse)
                section.add_argument(
                    option.flag, action=_AddUp, type=convert, metavar=option.metavar, help=text
                )
            else:
                section.add_argument(option.flag, action="store_true", help=text)


def _converter(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"{error}.") from None

    return convert


def _number(least: int) -> Callable[[str], Any]:
    def parse(text: str) -> int:
        digits = text.replace(",", "").replace("_", "")
        if not (digits.isdecimal() and len(digits) < 20 and int(digits) >= least):
            raise ValueError(f"expected a whole number from {least} up, not {text!r}")
        return int(digits)

    return _converter(parse)
