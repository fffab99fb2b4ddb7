"""Calls that start a process, open the network or execute computed text when a module is imported."""

import ast
import re
import zlib
from collections import ChainMap, Counter, deque
from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

from wheelog.model.text import encode, shorten
from wheelog.python.guards import is_for_scripts, is_for_type_checkers
from wheelog.python.imports import names_imported
from wheelog.python.inventory import Function, Inventory
from wheelog.python.parsing import NotPython, source_text
from wheelog.python.shapes import Sighting
from wheelog.python.signatures import arguments_of
from wheelog.python.syntax import Syntax

# A name with `()` stands for what that call returns.
_EFFECTS = {
    "start a process": r"""
        subprocess\.(run|call|check_call|check_output|Popen|getoutput|getstatusoutput) | pty\.spawn
        | os\.(system|popen|exec[lv]p?e?|spawn[lv]p?e?|posix_spawnp?|fork|forkpty|startfile)
        | asyncio\.create_subprocess_(exec|shell) | multiprocessing\.(Pool|Process\(\)\.start)""",
    "open the network": r"""
        (urllib\.request|urllib2?)\.(urlopen|urlretrieve|build_opener\(\)\.open)
        | (requests|httpx|urllib3|aiohttp)\.(\w*([Ss]ession|Client|PoolManager)\(\)\.)?
          (get|post|put|patch|delete|head|options|request|stream|send)
        | (http\.client|httplib)\.HTTPS?Connection\(\)\.(request|connect)
        | socket\.(create_connection|create_server|gethostbyname(_ex)?|getaddrinfo)
        | socket\.socket\(\)\.(connect|connect_ex|sendto|listen)
        | asyncio\.open_connection | (ftplib\.FTP|smtplib\.SMTP)(_TLS|_SSL)?""",
    "execute computed text": r"(builtins\.|__builtins__\.)?(exec|eval)",
}
_PATTERNS = {effect: re.compile(pattern, re.VERBOSE) for effect, pattern in _EFFECTS.items()}
_INSTALL_COMMAND = re.compile(r"install|build|develop|egg_info|dist_info|bdist_wheel")
_LONGEST_NAME = 200
_CALLERS = {"map": 0, "submit": 0, "Timer": 1}  # with the place of the function that they call
_OWN = "/"  # starts the name of what the module defines, apart from any imported name
Names = ChainMap[str, str]  # a name in the module → the dotted name of what it holds


class _Scope(NamedTuple):
    names: Names
    owner: str  # the class or function that this code stands in
    through: str  # the function whose call on import leads here


def find_effects(syntax: Syntax) -> list[Sighting]:
    """Find the effects of importing a module."""
    return _Trace(syntax).effects


def find_install_effects(source: bytes) -> list[Sighting]:
    """Find the effects of a setup.py: it runs as a script, and so do the commands that it overrides."""
    return _effects_of(source, as_setup=True)


def find_startup_effects(source: bytes) -> list[Sighting]:
    """Find the effects of a .pth file. Python executes each of its lines that starts with `import`."""
    return [
        effect._replace(line=number)
        for number, line in enumerate(source.removeprefix(b"\xef\xbb\xbf").split(b"\n"), 1)
        if line.startswith((b"import ", b"import\t"))
        for effect in _effects_of(line)
    ]


def _effects_of(source: bytes, as_setup: bool = False) -> list[Sighting]:
    try:
        return _Trace(Syntax(source_text(source)), as_setup).effects
    except (NotPython, RecursionError):
        return []


class _Trace:
    """Reads the module's top level, then each function of the module that this calls, once."""

    def __init__(self, syntax: Syntax, as_setup: bool = False) -> None:
        self.effects: list[Sighting] = []
        self._entered: set[str] = set()
        self._syntax = syntax
        self._as_setup = as_setup
        self._functions: dict[str, list[tuple[Function | ast.Lambda, _Scope]]] = {}
        self._waiting: deque[tuple[str, str]] = deque()
        self._read(syntax.tree.body, _Scope(ChainMap(), _OWN, ""))
        while self._waiting:
            name, through = self._waiting.popleft()
            for defined, outer in self._functions[name]:
                function = defined if isinstance(defined, ast.Lambda) else syntax.whole(defined)
                own = {argument.arg: "?" for argument in arguments_of(function)}
                own |= {first: outer.owner.removesuffix(".") for first in own.keys() & {"self", "cls"}}
                body = function.body if isinstance(function.body, list) else [function.body]
                self._read(body, _Scope(outer.names.new_child(own), f"{name}.", through))
        self.effects.sort()

    @cached_property
    def _assignments(self) -> Counter[str]:
        inside = (
            node for one in self._syntax.facts for node in Inventory(self._syntax.whole(one)).of(ast.Name)
        )
        variables = (*self._syntax.outside_functions.of(ast.Name), *inside)
        return Counter(node.id for node in variables if isinstance(node.ctx, ast.Store))

    def _read(self, body: Sequence[ast.AST], scope: _Scope) -> None:
        stack = list(reversed(body))
        while stack:
            stack += reversed(self._visit(stack.pop(), scope))

    def _visit(self, node: ast.AST, scope: _Scope) -> Sequence[ast.AST]:
        """Note what the node binds or calls, and give those of its parts that run with it."""
        names = scope.names
        match node:
            case ast.Name() | ast.Constant():
                return ()
            case ast.Lambda():
                return _defaults(node)
            case ast.Call():
                self._call(node, scope)
                if isinstance(node.func, ast.Lambda):
                    return [node.func.body, *node.args]
            case ast.Import() | ast.ImportFrom():
                names |= {one.bound: one.meaning for one in names_imported(node)}
                return ()
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return self._define(node, scope)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as function):
                names[name] = scope.owner + name
                self._functions.setdefault(names[name], []).append((function, scope))
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                | ast.withitem(optional_vars=ast.Name(id=name), context_expr=value)
            ):
                self._read([value], scope)
                # `except ImportError: requests = None` leaves the name what it was.
                if isinstance(value, ast.Constant) and isinstance(value.value, bool):
                    names[name] = str(value.value)
                elif not isinstance(value, ast.Constant):
                    names[name] = _dotted(value, names)
                return ()
            case ast.If() if self._never_holds(node.test, names):
                return node.orelse
        return list(ast.iter_child_nodes(node))

    def _never_holds(self, test: ast.expr, names: Names) -> bool:
        is_other_use = _is_maintainers_command(test) if self._as_setup else is_for_scripts(test)
        return (
            is_other_use
            or is_for_type_checkers(test, partial(_dotted, names=names))
            or self._is_off(test, names)
        )

    def _is_off(self, test: ast.expr, names: Names) -> bool:
        """Tell a switch that the module sets once, as in `released = True` and `if not released`."""
        match test:
            case ast.UnaryOp(op=ast.Not(), operand=ast.Name(id=name)) | ast.Name(id=name):
                off = str(isinstance(test, ast.UnaryOp))
                return names.get(name) == off and self._assignments[name] == 1
        return False

    def _define(self, node: Function | ast.ClassDef, scope: _Scope) -> list[ast.AST]:
        name = scope.names[node.name] = scope.owner + node.name
        for decorator in node.decorator_list:
            self._enter(_dotted(decorator, scope.names), scope)
        if not isinstance(node, ast.ClassDef):
            self._functions.setdefault(name, []).append((node, scope))
            return [*node.decorator_list, *_defaults(node)]
        self._read(node.body, _Scope(scope.names.new_child(), f"{name}.", scope.through))
        commands = (_dotted(base, scope.names).partition(".command.")[2] for base in node.bases)
        if self._as_setup and any(map(_INSTALL_COMMAND.match, commands)):
            self._enter(f"{name}.run", scope)
        return [*node.decorator_list, *node.bases, *node.keywords]

    def _call(self, call: ast.Call, scope: _Scope) -> None:
        name = _dotted(call.func, scope.names)
        self._enter(name, scope)
        handed_over = [keyword.value for keyword in call.keywords if keyword.arg == "target"]  # to a thread
        if (place := _CALLERS.get(name.rpartition(".")[2])) is not None:
            handed_over += call.args[place : place + 1]
        for function in handed_over:
            self._enter(_dotted(function, scope.names), scope)
        starred = scope.names.get("*", "").removesuffix("*") + name
        for effect, pattern in _PATTERNS.items():
            if found := pattern.fullmatch(name) or pattern.fullmatch(starred):
                text = call.args[0] if call.args else None
                if effect == "execute computed text" and isinstance(text, ast.Constant):
                    written = _effects_of(encode(text.value)) if isinstance(text.value, str) else []
                    self.effects += [inner._replace(line=call.lineno) for inner in written]
                    return
                through = scope.through and f", through {shorten(scope.through, 80)}()"
                what = f"{effect}: {found[0]}(){through}"
                self.effects.append(Sighting(call.lineno, _checksum(found[0], call), what))

    def _enter(self, called: str, scope: _Scope) -> None:
        if called.startswith(_OWN):
            called = called.replace("()", "")
            for name in (called, f"{called}.__init__", f"{called}.__new__"):
                if name in self._functions and name not in self._entered:
                    self._entered.add(name)
                    self._waiting.append((name, scope.through or called.removeprefix(_OWN)))


def _defaults(function: Function | ast.Lambda) -> list[ast.expr]:
    return [*function.args.defaults, *filter(None, function.args.kw_defaults)]


def _dotted(node: ast.expr, names: Names, depth: int = 0) -> str:
    """Name what the expression refers to, as in `socket.socket().connect`; "?" stands for anything else."""
    if depth > 12:
        return "?"
    match node:
        case ast.Name():
            return names.get(node.id, node.id)[:_LONGEST_NAME]
        case ast.Attribute():
            return f"{_dotted(node.value, names, depth + 1)}.{node.attr}"
        case ast.Call():
            called = _dotted(node.func, names, depth + 1)
            match called, node.args:
                case "__import__" | "importlib.import_module", [ast.Constant(value=str(module)), *more]:
                    whole = called != "__import__" or more or node.keywords
                    return module if whole else module.partition(".")[0]
                case "getattr", [owner, ast.Constant(value=str(attribute)), *_]:
                    return f"{_dotted(owner, names, depth + 1)}.{attribute}"
            return f"{called}()"
    return "?"


def _is_maintainers_command(test: ast.expr) -> bool:
    """Tell a test for a command that no install gives, as in `if sys.argv[-1] == "publish"`."""
    match test:
        case ast.Compare(ops=[ast.Eq() | ast.In()]):
            words = {getattr(node, "attr", "") or str(getattr(node, "value", "")) for node in ast.walk(test)}
            return "argv" in words and not any(map(_INSTALL_COMMAND.match, words))
    return False


def _checksum(name: str, call: ast.Call) -> int:
    """Hash the call and the names and values in it, whatever its layout."""
    parts = (node for argument in (*call.args, *call.keywords) for node in ast.walk(argument))
    words = [value for node in parts for _, value in ast.iter_fields(node) if isinstance(value, str | bytes)]
    return zlib.crc32(ascii([name, *words]).encode())
