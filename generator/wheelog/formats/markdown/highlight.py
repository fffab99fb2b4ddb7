"""A file's lines as HTML, coloured by Pygments.

The markup is reversible, and the browser's `line-html.js` reverses it: `<u>` spells a character that
cannot be seen, `<b class=e>` ends a file without a newline, and all other tags only colour.
"""

import re
from functools import cache
from html import escape
from itertools import groupby
from posixpath import basename, splitext
from typing import Any, NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String

from wheelog.config.settings import Settings
from wheelog.model.files import Member
from wheelog.model.remembering import remembered
from wheelog.model.text import UNSEEN, byte_size, decode, spell, split_lines
from wheelog.runtime.time_limit import OutOfTime, time_limit

NO_NEWLINE = "<b class=e></b>"
# Colours are a sixth of a page, so the three common ones have the shortest tags that there are.
_TAGS = {
    "": (Name.Builtin.Pseudo,),
    "b": (
        Keyword.Constant,
        String.Interpol,
        Number,
        Name.Builtin,
        Name.Exception,
        Name.Constant,
        Name.Attribute,
    ),
    "i": (Keyword, Operator.Word, Comment.Preproc),
    "q": (String,),
    "i class=c": (Comment,),
    "i class=f": (Name.Function, Name.Class, Name.Decorator, Generic.Heading, Generic.Subheading),
    "i class=g": (Name.Tag,),
}
_LONG_STRING = r""" \"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\" | '''(?:[^'\\]++|\\.|'(?!''))*+''' """
_SHORT_STRING = r""" "(?:[^"\\\n]++|\\.)*+" | '(?:[^'\\\n]++|\\.)*+' """
_STRING = f"{_LONG_STRING} | {_SHORT_STRING}"
# Lexing each version of a Python file whole takes over ten times as long as reusing pieces and fragments.
# A piece is one line, with any further lines that a string or a backslash joins to it.
# Most pieces recur in every version of a file.
_PYTHON_PIECE = re.compile(
    rf"""(?: [^'"\#\\\n]++ | \#[^\n]*+ | {_STRING} | \\(?:\r?\n(?!\Z)|[^\n])? | ['"] )*+\n""",
    re.DOTALL | re.VERBOSE,
)
# Fragments are the strings, names and punctuation of a piece, which recur all over a package. A keyword
# that colours the words after it takes them along, and a soft keyword or a docstring needs its piece.
_PYTHON_FRAGMENT = re.compile(
    rf"""(?:import|from|yield[ ]from)\b.* | (?:def|class)\s+\w+
        | (?:[a-zA-Z]{{0,2}}(?:{_STRING}))++ | \#[^\n]*+ | @?[\d.][\w.]*[eE][-+]\d\w* | @?[\w.]++
        | [ -!$-&(-\-/:-?\[\]^{{-~]++\n? | \n | .+""",
    re.DOTALL | re.VERBOSE,
)
_NEEDS_ITS_PIECE = re.compile(r"""match\b(?<!\wmatch)|case\b(?<!\wcase)|lazy\b(?<!\wlazy)|\"\"\"|'''""")
_AWAIT_A_NAME = ("def", "class", "match", "case")
# Most fragments have one plain colour, or are made of such, and the lexer is slow to find that out.
_OBVIOUS = re.compile(
    r"""(?P<string> [rb]?"[^"%{\n]*" | [rb]?'[^'%{\n]*' ) | (?P<comment> \#.* )
        | (?P<snake_case> \.?(?!__)[a-z]*_\w* ) | (?P<dotted> [a-z_]\w*(?:\.[a-z_]\w*)+ )""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_TRAILING_SPACES = re.compile(r" (?<!  ) *+(?=(?:</\w>)?\r?(?:</\w>)?$)", re.MULTILINE)


class _LeftOpen(Exception):
    """A fragment affects the colours of what follows it, so it cannot be lexed alone."""


class Coloured(NamedTuple):
    lines: list[str]
    note: str | None  # why there are no colours


def language_of(member: Member) -> str:
    """Return a file name that stands for all files that are lexed alike."""
    name = basename(member.path)
    suffix = splitext(name)[1]
    if member.content != "text" or "minified" in member.traits:
        return ""
    return f"file{suffix.lower()}" if suffix and name != "CMakeLists.txt" else name


def colour(data: bytes, language: str, settings: Settings) -> Coloured:
    """Return the file's lines as HTML, without colours if it is past a limit."""
    text = decode(data)
    ended = text if text.endswith("\n") or not text else text + "\n"
    lexer = _lexer("file.py" if re.match(r"#!.*python", text[:100]) else language)
    lines: list[str] = []
    note = None
    if lexer and len(data) > settings.max_highlight_size:
        note = f"Shown without colours: the file is larger than {byte_size(settings.max_highlight_size)}."
    elif lexer:
        try:
            with time_limit(settings.max_highlight_seconds):
                lines = split_lines(_python_html(lexer, ended) or _reveal(_lex(lexer, ended)))
        except (OutOfTime, RecursionError):
            note = "Shown without colours: colouring this file takes too long."
    lines = lines or split_lines(plain_html(ended))
    if ended != text:
        lines[-1] += NO_NEWLINE
    return Coloured(lines, note)


def colour_cheaply(data: bytes, language: str, settings: Settings) -> Coloured:
    """Return the lines of a file that never changed as HTML. Only Python is quick enough to get colours."""
    return colour(data, language if language in ("file.py", "file.pyi") else "", settings)


def plain_html(text: str) -> str:
    return _reveal(escape(text, quote=False))


@cache
def _lexer(language: str) -> Lexer | None:
    found = find_lexer_class_for_filename(language) if language else None
    return found() if found and found.name != "Text only" else None


def _python_html(lexer: Lexer, text: str) -> str | None:
    """Return Python as HTML, put together from its pieces. None if the text must be lexed whole."""
    if lexer.name != "Python":
        return None
    try:
        return "".join([_python_piece(lexer, piece) for piece in _PYTHON_PIECE.findall(text)])
    except _LeftOpen:
        return None


@remembered(2**13)
def _python_piece(lexer: Lexer, piece: str) -> str:
    fragments = [piece] if _NEEDS_ITS_PIECE.search(piece) else _PYTHON_FRAGMENT.findall(piece)
    return _reveal("".join([_python_fragment(lexer, fragment) for fragment in fragments]))


@remembered(2**14)
def _python_fragment(lexer: Lexer, fragment: str) -> str:
    obvious = _OBVIOUS.fullmatch(fragment)
    match obvious and obvious.lastgroup:
        case "string":
            return f"<q>{escape(fragment, quote=False)}</q>"
        case "comment":
            return f"<i class=c>{escape(fragment, quote=False)}</i>"
        case "snake_case":
            return fragment
        case "dotted":
            return "".join([_python_fragment(lexer, name) for name in re.findall(r"\.?\w+", fragment)])
    if fragment.strip() in _AWAIT_A_NAME or _ends_in_a_string(lexer, fragment):
        raise _LeftOpen
    return _lex(lexer, fragment)


def _ends_in_a_string(lexer: Lexer, fragment: str) -> bool:
    """Tell whether the lexer is still in a string at the end, where it would take no "#" for a comment."""
    if "'" not in fragment and '"' not in fragment:
        return False
    *_, (_, last, _) = lexer.get_tokens_unprocessed(fragment.removesuffix("\n") + " #")
    return last is not Comment.Single


@cache
def _tag_of(token: Any) -> str:
    return next((tag for tag, kinds in _TAGS.items() if any(token in kind for kind in kinds)), "")


def _lex(lexer: Lexer, text: str) -> str:
    # The unprocessed stream, because the usual one trims blank lines and folds CRLF.
    tokens = groupby(lexer.get_tokens_unprocessed(text), key=lambda token: _tag_of(token[1]))
    runs = [(tag, "".join([token[2] for token in run])) for tag, run in tokens]
    if "".join([run for _, run in runs]) != text:  # colours may be wrong, the text may not
        return escape(text, quote=False)
    parts = []
    for tag, run in runs:
        run = escape(run, quote=False)
        if tag:
            run = "\n".join([line and f"<{tag}>{line}</{tag[0]}>" for line in run.split("\n")])
        parts.append(run)
    return "".join(parts)


def _reveal(html: str) -> str:
    if " \n" in html or " \r" in html or " </" in html or html.endswith(" "):  # far quicker than the pattern
        html = _TRAILING_SPACES.sub(r"<i class=w>\g<0></i>", html)
    html = html.replace("\t", "<i class=t>\t</i>")
    return UNSEEN.sub(lambda match: f"<u>{spell(match[0])}</u>", html)
