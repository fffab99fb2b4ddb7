"""Quick tests on the text, which spare most modules the search for import-time effects."""

import re
from collections.abc import Set

from wheelog.compare.definitions.statements import without_text

_LIBRARIES = {"subprocess", "multiprocessing", "pty", "socket", "requests", "httpx", "urllib3", "aiohttp"}
_LIBRARIES |= {"httplib", "ftplib", "smtplib", "urllib2"}
_OF_OS = (b"system", b"popen", b"fork", b"spawn", b"posix_spawn", b"execl", b"execv", b"startfile")
_CLUES = {  # by the import that they need
    "os": (
        rb"from os import",
        *(rb"WORD(?<!\wWORD)(?:\w* *\(|(?<=[.'\"]WORD))".replace(b"WORD", word) for word in _OF_OS),
    ),
    "asyncio": (b"create_subprocess", b"open_connection"),
    "urllib": (b"urlopen", b"urlretrieve", b"build_opener"),
    "http": (b"HTTPS?Connection",),
    "exec": (rb"exec(?<!\wexec)\s*[(\n]",),
    "eval": (rb"eval(?<!\weval)\s*[(\n]",),
    "builtins": (rb"['\"]e(?:xec|val)['\"]",),
    "__import__": (rb"__import__\(['\"]",),
    "importlib": (rb"import_module\(['\"]",),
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
        if (name in mentioned or name in _BUILTIN) and any(re.search(clue, source) for clue in clues)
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
