"""Quick tests on the text, which spare most modules the search for import-time effects."""

import re
from collections.abc import Set

from wheelog.python.logical_lines import without_text

_LIBRARIES = {"subprocess", "multiprocessing", "pty", "socket", "requests", "httpx", "urllib3", "aiohttp"}
_LIBRARIES |= {"httplib", "ftplib", "smtplib", "urllib2"}
_OF_OS = (b"system", b"popen", b"fork", b"spawn", b"posix_spawn", b"execl", b"execv", b"startfile")
_CALL_OF_OS = rb"WORD(?<!\wWORD)(?:\w* *\(|(?<=[.'\"]WORD))"
# By the import that they need. Each is a text, which is quick to seek, and the pattern that it must fit.
_CLUES = {
    "os": {b"from os import": b"", **{word: _CALL_OF_OS.replace(b"WORD", word) for word in _OF_OS}},
    "asyncio": {b"create_subprocess": b"", b"open_connection": b""},
    "urllib": {b"urlopen": b"", b"urlretrieve": b"", b"build_opener": b""},
    "http": {b"HTTPConnection": b"", b"HTTPSConnection": b""},
    "exec": {b"exec": rb"exec(?<!\wexec)\s*[(\n]"},
    "eval": {b"eval": rb"eval(?<!\weval)\s*[(\n]"},
    "builtins": {b"exec": rb"['\"]exec['\"]", b"eval": rb"['\"]eval['\"]"},
    "__import__": {b"__import__(": rb"__import__\(['\"]"},
    "importlib": {b"import_module(": rb"import_module\(['\"]"},
}
_BUILTIN = ("exec", "eval", "__import__")
_IMPORT = re.compile(r"(?:from +[\w.]+ +)?\bimport\b *(?:\([^)]*|(?:\\\r?\n|[^\n;])*)")
_DEFINITION = re.compile(r"\b(?:def|class) +(\w+)")
_CALLED = re.compile(r"(?<![\w.])(\w++)[\w.]*+ *\(|[@=] *(\w+)")
_HANDED_OVER = re.compile(r"(?:map\(|submit\(|Timer\([^,\n]{0,80},)\s*(\w+)")


def find_suspects(source: bytes, mentioned: Set[str]) -> Set[str]:
    """The imports and builtins through which the module could have an effect."""
    return mentioned & _LIBRARIES | {
        name
        for name, clues in _CLUES.items()
        if (name in mentioned or name in _BUILTIN)
        and any(text in source and re.search(pattern, source) for text, pattern in clues.items())
    }


def may_call(suspects: Set[str], skeleton: bytes) -> bool:
    """Whether code outside functions names one of these, or calls something that the module defines."""
    code = without_text(skeleton).decode(errors="replace")
    names = set(suspects)
    for statement in _IMPORT.findall(code):
        if not suspects.isdisjoint(words := re.findall(r"\w+|\*", statement)):
            names.update(words)
    names -= {"as", "from", "import"}
    rest = _DEFINITION.sub("", _IMPORT.sub("", code))
    if "*" in names or not names.isdisjoint(re.findall(r"\w+", rest)):
        return True
    called = {"".join(forms) for forms in _CALLED.findall(rest)}.union(_HANDED_OVER.findall(rest))
    return not called.isdisjoint(_DEFINITION.findall(code))
