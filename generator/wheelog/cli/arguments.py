"""The commands and their flags."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from wheelog import __version__
from wheelog.config.settings import OPTIONS, Group, Option
from wheelog.model.errors import UsageError, did_you_mean

_TITLES: dict[Group, str] = {
    "source": "where releases come from",
    "selection": "which releases and files",
    "summary": "summaries",
    "page": "pages",
    "site": "the site",
    "limit": "limits",
}
_READING: tuple[Group, ...] = ("source", "selection", "summary", "limit")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\nSee `{self.prog} --help`.")


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="wheelog",
        description="See what really changed between the releases of a Python package.",
        epilog="Try: wheelog serve flyte --last 5",
    )
    parser.add_argument("--version", action="version", version=f"wheelog {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, usage: str) -> argparse.ArgumentParser:
        usage = f"wheelog {name} {usage} [options]"
        return commands.add_parser(name, help=summary, description=summary, usage=usage, allow_abbrev=False)

    build = command("build", "generate the changelog and build it into a site", "[PKG...]")
    serve = command("serve", "build the site and serve it on this machine", "[PKG...]")
    generate = command("generate", "write the Markdown pages, data and assets", "[PKG...]")
    init = command("init", "write a GitHub Pages repository into the current folder", "PKG...")
    releases = command("releases", "list the releases, with the file chosen for each", "PKG")
    diff = command("diff", "compare two releases or two local archives", "(PKG OLD NEW | A.whl B.whl)")
    log = command("log", "show when a file changed, or when a word came and went", "PKG (PATH | -S WORD)")

    for sub in (build, serve, generate, init):
        sub.add_argument("packages", nargs="*", metavar="PKG", help="without any, the packages in mkdocs.yml")
        sub.add_argument(
            "-r", "--requirements", action="append", default=[], type=Path, metavar="FILE",
            help="take the packages from a requirements file",
        )  # fmt: skip
    build.add_argument("--out", type=Path, metavar="DIR", help="the site's folder (default: site)")
    generate.add_argument(
        "--out", type=Path, metavar="DIR", help="the changelog's root (default: docs/changelog)"
    )
    for sub in (build, generate):
        sub.add_argument(
            "--merge", action="store_true", help="fetch nothing: use package folders made elsewhere"
        )
    serve.add_argument(
        "--port", type=int, default=8000, metavar="N", help="0 picks a free one (default: 8000)"
    )
    init.add_argument("--matrix", action="store_true", help="give each package its own Actions job")
    init.add_argument(
        "--install-from", metavar="SOURCE", help="where the workflow gets wheelog, such as git+URL"
    )
    for sub in (releases, log):
        sub.add_argument("package", metavar="PKG", help="the package's name")
    diff.add_argument("operands", nargs="+", metavar="PKG OLD NEW", help="or the paths of two archives")
    log.add_argument("path", nargs="?", metavar="PATH", help="a path or any part of one; with -S, a filter")
    log.add_argument("-S", dest="word", metavar="WORD", help="a word or dotted name; several must all occur")
    log.add_argument("-p", "--patch", action="store_true", help="show each change's diff")
    for sub, more in ((releases, []), (log, []), (diff, ["markdown", "patch"])):
        sub.add_argument("--format", choices=["text", *more, "json"], default="text", help="(default: text)")

    for sub in (build, serve, generate, releases, diff, log):
        sub.add_argument("-f", "--config-file", type=Path, metavar="FILE", help="(default: mkdocs.yml)")
    for sub in (build, serve, generate, init):
        _add_options(sub, tuple(_TITLES))
    for sub in (releases, diff, log):
        _add_options(sub, _READING)

    if not argv:
        parser.print_help()
        raise SystemExit(2)
    if argv[0] not in commands.choices:
        if not argv[0].startswith("-"):
            parser.error(f"there is no command {argv[0]!r}.{did_you_mean(argv[0], commands.choices)}")
        return parser.parse_args(argv)
    # Parsed by the command itself, so that flags may stand between its operands.
    chosen = commands.choices[argv[0]]
    arguments, unknown = chosen.parse_known_intermixed_args(argv[1:], argparse.Namespace(command=argv[0]))
    if unknown:
        flags = [word for word in chosen.format_help().split() if word.startswith("--")]
        word = unknown[0].partition("=")[0]
        chosen.error(f"unknown argument {word}.{did_you_mean(word, flags)}")
    if given_options(arguments).keys() >= {"index_url", "find_links"}:
        chosen.error("give either --index-url or --find-links.")
    return arguments


def given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in OPTIONS}


def _add_options(parser: argparse.ArgumentParser, groups: tuple[Group, ...]) -> None:
    for group in groups:
        section = parser.add_argument_group(_TITLES[group], argument_default=argparse.SUPPRESS)
        for option in (option for option in OPTIONS.values() if option.group == group):
            text = option.help + (f" (default: {option.shown_default})" if option.shown_default else "")
            if option.metavar:
                section.add_argument(option.flag, type=_converter(option), metavar=option.metavar, help=text)
            else:
                section.add_argument(option.flag, action="store_true", help=text)


def _converter(option: Option) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            return option.parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"{error}.") from None

    return convert
