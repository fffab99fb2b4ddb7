"""Split a pip requirements file into lines, each with its requirement, options and comments.

The format is described under "Requirements File Format" in pip's manual.
"""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from getopt import GetoptError, gnu_getopt
from typing import NamedTuple

from packaging.requirements import Requirement

from wheelog.model.addresses import without_credentials
from wheelog.model.errors import WheelogError
from wheelog.model.text import shorten

# With its continuations: room for 2,000 hashes. Splitting options is quadratic in a line's length.
LONGEST_LINE = 200_000
_PADDING = re.compile(r"\s{200,}")  # does not count towards that length
_COMMENT = re.compile(r"(?<!\S)#.*")
_OPTIONS = re.compile(r"(?<!\S)-.*")
_VARIABLE = re.compile(r"\$\{([A-Z0-9_]+)\}")
_PATH_OR_ADDRESS = re.compile(
    r"[\w+.-]+://|file:|[./~\\]|[^\s;]*[/\\]|\S+\.(whl|zip|tar\.gz)(\[[^[\]]*\])? *(;|$)"
)
_TOML_OR_JSON = re.compile(r'[{[]|[\w"][\w"-]* *=[^=]')
_UNDECODABLE = "\ufffd"

# In getopt's notation: ":" or "=" marks an option that takes a value.
_SHORT_OPTIONS = "i:c:r:e:f:C:Z"
_LONG_OPTIONS = (
    *("index-url=", "pypi-url=", "extra-index-url=", "no-index", "find-links=", "trusted-host="),
    *("requirement=", "requirements=", "constraint=", "editable="),
    *("hash=", "require-hashes", "no-require-hashes", "config-settings=", "use-feature="),
    *("no-binary=", "only-binary=", "prefer-binary", "pre", "all-releases=", "only-final="),
    # Only older versions of pip know these.
    *("install-option=", "global-option=", "always-unzip", "no-use-wheel"),
    *("allow-all-external", "allow-external=", "allow-unverified="),
)
# The options that wheelog looks at, by their keys in `RequirementLine.options`.
_SPELLINGS = {
    "index_urls": ("-i", "--index-url", "--pypi-url"),
    "extra_index_urls": ("--extra-index-url",),
    "no_index": ("--no-index",),
    "find_links": ("-f", "--find-links"),
    "requirements": ("-r", "--requirement", "--requirements"),
    "constraints": ("-c", "--constraint"),
    "editables": ("-e", "--editable"),
    "hashes": ("--hash",),
}


class RequirementLine(NamedTuple):
    number: int
    text: str  # what stands before the options; empty on a line of options
    requirement: Requirement | None  # None for a line of options, a path or a bare address
    options: Mapping[str, list[str]]  # the values of each option that is given, in order
    comments: list[str]  # on this line and up to the next, each with its "#"


def decode_file(data: bytes, errors: str = "replace") -> str:
    """Return the text of a file in UTF-8 or in UTF-16, which a shell on Windows writes."""
    return data.decode(json.detect_encoding(data), errors)


def is_structured(text: str) -> bool:
    """Tell whether a file starts as TOML or JSON does, which no requirements file can."""
    return bool(_TOML_OR_JSON.match(first_line(text)))


def first_line(text: str) -> str:
    """Return the first line that is neither empty nor a comment."""
    lines = (line.strip() for line in text.splitlines())
    return next((line for line in lines if line and not line.startswith("#")), "")


def read_lines(data: bytes, name: str, variables: Mapping[str, str]) -> list[RequirementLine]:
    """List the lines that hold a requirement or options.

    `variables` fill in `${NAME}`. Give none for an untrusted file, which could else quote a secret.
    """
    lines: list[RequirementLine] = []
    for number, line in _joined_lines(decode_file(data)):
        written, comment = _split_at(_COMMENT, _PADDING.sub(" ", line))
        if len(written) > LONGEST_LINE:
            raise WheelogError(
                f"{name}, line {number} is longer than {LONGEST_LINE:,} characters. "
                "Write one requirement per line."
            )
        try:
            if written:
                lines.append(
                    _parse(number, _VARIABLE.sub(lambda use: variables.get(use[1]) or use[0], written))
                )
        except (GetoptError, ValueError, RecursionError):
            raise WheelogError(f"{name}, line {number}: {_complaint(written, variables)}") from None
        if comment and lines:
            lines[-1].comments.append(comment)
    return lines


def _joined_lines(content: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number, joined to the lines that a backslash continues it on."""
    parts: list[str] = []
    # As in pip, a form feed also ends a line. The empty line ends a continuation at the end of the file.
    for number, line in enumerate([*content.splitlines(), ""], 1):
        is_comment = line.lstrip().startswith("#")
        if line.endswith("\\") and not is_comment:
            parts.append(line.strip("\\"))
        else:
            yield number - len(parts), "".join(parts) + (f" {line}" if is_comment else line)
            parts = []


def _split_at(ending: re.Pattern[str], line: str) -> tuple[str, str]:
    found = ending.search(line)
    start = found.start() if found else len(line)
    return line[:start].strip(), line[start:].strip()


def _parse(number: int, line: str) -> RequirementLine:
    if _UNDECODABLE in line:
        raise ValueError(line)
    text, flags = _split_at(_OPTIONS, line.replace("\t", " "))
    text = text.removesuffix(";")  # pip allows an empty marker
    requirement = Requirement(text) if text and not _PATH_OR_ADDRESS.match(text) else None
    given, _ = gnu_getopt(shlex.split(flags), _SHORT_OPTIONS, _LONG_OPTIONS)
    options = {
        key: values
        for key, spellings in _SPELLINGS.items()
        if (values := [value for flag, value in given if flag in spellings])
    }
    return RequirementLine(number, text, requirement, options, [])


def _complaint(written: str, variables: Mapping[str, str]) -> str:
    quoted = repr(shorten(without_credentials(written), 100))
    if _UNDECODABLE in written:
        return "it is not UTF-8 or UTF-16 text. Save it as UTF-8."
    if unset := [name for name in _VARIABLE.findall(written) if not variables.get(name)]:
        return f"{quoted} needs the variable {unset[0]}. Set it, or write its value there."
    if written.startswith("-"):
        return f"{quoted} is not an option as pip takes it. Check its spelling and its value."
    return f"{quoted} is not a requirement. Write one per line, like requests>=2."
