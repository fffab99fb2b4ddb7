"""Rewrites Python 2 so that Python 3 parses it. No line changes its number.

The result is only read, so it need not mean the same: `print x` becomes the tuple `print, x`.
"""

import re
from collections.abc import Iterator

# No closing quote is required, so that nothing is scanned twice.
_TOKEN = re.compile(
    r"""(?P<gap> (?: [ \t\f]++ | \\\n | \#[^\n]*+ )*+ )
    (?P<token> (?i:[bur]{0,2}) (?: \"\"\" (?:[^"\\]++ | \\. | "(?!""))*+ (?:\"\"\")?
                                 | ''' (?:[^'\\]++ | \\. | '(?!''))*+ (?:''')?
                                 | " (?:[^"\\\n]++ | \\.)*+ "? | ' (?:[^'\\\n]++ | \\.)*+ '? )
      | [\d.][\d.]*+(?<=[\d.]{2})\w*+ | \w++ | <> | >> | . | \Z )""",
    re.VERBOSE | re.DOTALL,
)
_STRING_PREFIX = re.compile(r"(?i:[bur]{0,2})(?=['\"])")
_OCTAL_OR_LONG = re.compile(r"(0(?=\d))?(\d+|0[xX][\da-fA-F]+)[lL]?")
# Python normalises these spellings to the names that are now keywords.
_RESERVED = {"async": "ªsync", "await": "ªwait", "nonlocal": "nºnlocal"}
_NO_OPERAND = ("(", "[", ".", "=", ",", ">>", ")", "]", "}", ";", "\n", "")


def rewrite_python_2(text: str) -> str:
    """Return the text with each form that only Python 2 had replaced by one that Python 3 parses."""
    gaps, tokens = [], []
    for match in _TOKEN.finditer(text):
        gaps.append(match["gap"].replace("\f", "").expandtabs())
        tokens.append(match["token"])
    _name_unpacked_parameters(tokens)
    return "".join(gap + token for gap, token in zip(gaps, _rewritten(tokens), strict=True))


def _rewritten(tokens: list[str]) -> Iterator[str]:
    depth, keyword, in_backticks = 0, "", False  # `keyword` is the first token of the statement
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        is_first, keyword = not keyword, keyword or token
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == "`":
            in_backticks = not in_backticks
            yield " repr(" if in_backticks else ")"
        elif is_first and token in ("print", "exec") and after not in _NO_OPERAND:
            yield "print," if token == "print" else "exec(_),"
        elif token == "," and not depth and keyword in ("raise", "except"):
            yield " or " if after not in ("\n", "") else ""
        elif token in _RESERVED and (before == "." or after in _NO_OPERAND[2:] or after == ":"):
            yield _RESERVED[token]
        else:
            yield _respelled(token)
        if not depth and token in ("\n", ";", ":"):
            keyword = ""


def _respelled(token: str) -> str:
    if number := _OCTAL_OR_LONG.fullmatch(token):
        return f"0o{number[2]}" if number[1] and not number[2].strip("01234567") else number[2]
    if (prefix := _STRING_PREFIX.match(token)) and ("r" in prefix[0].lower() or _needs_raw(token)):
        return "r" + token[prefix.end() :]
    return "!=" if token == "<>" else token


def _needs_raw(string: str) -> bool:
    """Tell whether it holds what only a byte string of Python 2 could."""
    return string[0] not in "uU" and bool(re.search(r"\\[NuU]", string) or string[0] in "bB")


def _name_unpacked_parameters(tokens: list[str]) -> None:
    """Turn `def f(a, (b, c))` and `lambda (b, c):` into their flat forms, in place."""
    in_parameters, open_brackets, before = False, list[bool](), ""
    for at, token in enumerate(tokens):
        if token in ("def", "lambda"):
            in_parameters, open_brackets = True, []
        elif in_parameters and token in ("(", "[", "{"):
            is_direct = all(open_brackets[1:])
            open_brackets.append(token == "(" and before in ("(", ",", "lambda") and is_direct)
            tokens[at] = " " if open_brackets[-1] else token
        elif open_brackets and token in (")", "]", "}"):
            tokens[at] = " " if open_brackets.pop() else token
        elif token == ":" and not open_brackets:
            in_parameters = False
        before = before if token == "\n" else token
