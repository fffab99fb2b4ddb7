"""The lines of a pip requirements file, split by pip's own code."""

import json
import re
import shlex
from collections.abc import Mapping
from optparse import OptionParser
from typing import Any, NamedTuple

import pip_requirements_parser as pip
from packaging.requirements import InvalidRequirement, Requirement

from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError
from wheelog.model.text import shorten

# With its continuations: room for 2,000 hashes. pip's splitting is quadratic in a line's length.
LONGEST_LINE = 200_000
_VARIABLE = re.compile(r"\$\{([A-Z0-9_]+)\}")
_PATH_OR_ADDRESS = re.compile(
    r"[\w+.-]+://|file:|[./~\\]|[^\s;]*[/\\]|\S+\.(whl|zip|tar\.gz)(\[[^[\]]*\])? *(;|$)"
)
_UNDECODABLE = "\ufffd"
# pip's search for a comment takes quadratic time in a run of blanks.
_PADDING = re.compile(r"(?:[^\S\r\n]|\\\r?\n){200,}")


class RequirementLine(NamedTuple):
    number: int
    text: str  # what stands before the options; empty on a line of options
    requirement: Requirement | None  # None for a line of options, a path or a bare address
    options: Mapping[str, Any]  # those given, by pip's names: hashes, editables, index_url, requirements…
    comments: list[str]  # on this line and up to the next, each with its "#"


def read_lines(data: bytes, name: str, variables: Mapping[str, str]) -> list[RequirementLine]:
    """`variables` fill in `${NAME}`. Give none for an untrusted file, which could else quote a secret."""
    # Not pip's own decoding, which depends on the machine's locale.
    content = data.decode(json.detect_encoding(data), "replace")
    lines: list[RequirementLine] = []
    for piece in pip.preprocess(_PADDING.sub(" ", content)):
        number, written = piece
        if isinstance(piece, pip.CommentLine):
            if lines:
                lines[-1].comments.append(written)
            continue
        if len(written) > LONGEST_LINE:
            raise WheelogError(
                f"{name}, line {number} is longer than {LONGEST_LINE:,} characters. "
                "Write one requirement per line."
            )
        try:
            lines.append(_parse(number, _VARIABLE.sub(lambda use: variables.get(use[1]) or use[0], written)))
        except (InvalidRequirement, pip.OptionParsingError, ValueError, RecursionError):
            raise WheelogError(f"{name}, line {number}: {_complaint(written, variables)}") from None
    return lines


def _parse(number: int, line: str) -> RequirementLine:
    if _UNDECODABLE in line:
        raise ValueError(line)
    text, flags = pip.break_args_options(line.replace("\t", " "))
    text = text.strip().removesuffix(";")  # pip allows an empty marker
    options = vars(_option_parser().parse_args(shlex.split(flags))[0]) if flags else {}
    requirement = Requirement(text) if text and not _PATH_OR_ADDRESS.match(text) else None
    return RequirementLine(
        number, text, requirement, {key: value for key, value in options.items() if value}, []
    )


def _option_parser() -> OptionParser:
    """A new one for each line, since a parser keeps what it has collected."""
    parser: OptionParser = pip.build_parser()
    # What pip has learnt since the library copied it.
    for flags in (["-C", "--config-settings"], ["--all-releases"], ["--only-final"]):
        parser.add_option(*flags)
    parser.add_option("--no-require-hashes", action="store_true")
    return parser


def _complaint(written: str, variables: Mapping[str, str]) -> str:
    quoted = repr(shorten(without_credentials(written), 100))
    if _UNDECODABLE in written:
        return "it is not UTF-8 or UTF-16 text. Save it as UTF-8."
    if unset := [name for name in _VARIABLE.findall(written) if not variables.get(name)]:
        return f"{quoted} needs the variable {unset[0]}. Set it, or write its value there."
    if written.startswith("-"):
        return f"{quoted} is not an option as pip takes it. Check its spelling and its value."
    return f"{quoted} is not a requirement. Write one per line, like requests>=2."
