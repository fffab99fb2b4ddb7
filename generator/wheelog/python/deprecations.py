"""Deprecations, in each way that authors state them: warnings, decorators and docstrings."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from inspect import cleandoc
from itertools import takewhile

from wheelog.model.api import Deprecation, Parameter
from wheelog.model.remembering import remembered
from wheelog.python.expressions import (
    Variables,
    callee,
    dotted_name,
    keywords,
    last_name,
    one_line,
    read_message,
    string,
    unparse,
)

_DEPRECATES = re.compile(r"(?<!ignore_)(?<!suppress_)(?<!silence_)(?<!un)deprecat", re.IGNORECASE)
_WARNS = re.compile(r"_*((\w*(warn|emit|issue)\w*)?deprecat(e|ed|ion)(_?warn\w*)?|warn_deprecated\w*)", re.I)
_CATEGORY = re.compile(r"Deprecat|RemovedIn")
_ABOUT_PARAMETERS = re.compile(r"param|arg|kw|keyword|option|positional", re.IGNORECASE)
_ABOUT_POSITIONS = re.compile(r"non_?keyword|positional", re.IGNORECASE)
_VERSION = re.compile(r"v?\d+(\.\w+)*")
_DIRECTIVE = re.compile(
    r"( *)(?:\.\. deprecated:: *(v?\d[\w.]*\w|\d)?|(?:Deprecated|DEPRECATED)(?=[:.]|$))(.*)"
)
# The words before "is deprecated", in the first sentence.
_SUBJECT = re.compile(
    r"([^;]*?) (?:is|are|was|were|ha(?:s|ve) been|will be) (?:now )?(?:deprecated|removed)\b"
)
# Such words that mean the whole of a thing: "This method", "Passing `a`", "The `a` and `b` keywords".
_WHOLE = re.compile(
    r"""\S+ | ((the|this|these|use\ of|using|passing|specifying|calling)\ )*
    ( (?=\S*[`'"*._])\S+ | (\S+((,|,?\ and)\ \S+)*\ )?
      (function|method|class|property|attribute|module|decorator|alias|parameter|argument|keyword|option)s?
      (\ arguments?)? )""",
    re.IGNORECASE | re.VERBOSE,
)
_CONDITION = re.compile(r"^(?!Nothing)[A-Z][a-z]+ing |\b([Ii]f|[Ww]hen|values?)\b")
_PARAMETER_HEADING = re.compile(r" *(?::param (?:[^:]* )?)?\*{0,2}(\w+) ?(?:\([^)]*\))?:")


def names_deprecation(decorator: str) -> bool:
    return bool(_DEPRECATES.search(last_name(decorator)))


def is_about_parameters(decorator: str) -> bool:
    return bool(_ABOUT_PARAMETERS.search(last_name(decorator)))


@remembered(2**14)
def may_warn(function: str) -> bool:
    """Tell whether a call of a function with this name can be a deprecation warning."""
    return function.lstrip("_") == "warn" or bool(_WARNS.fullmatch(function))


def merged(*found: Iterable[Deprecation]) -> tuple[Deprecation, ...]:
    """Keep one for the symbol and one for each parameter. The first message wins.

    A deprecation of the whole symbol wins over one of some of its uses.
    """
    kept: dict[str, Deprecation] = {}
    for one in (one for source in found for one in source):
        first = kept.get(one.parameter, one)
        if not one.parameter and first.partly != one.partly:
            first = one = one if first.partly else first
        kept[one.parameter] = first._replace(
            message=first.message or one.message, since=first.since or one.since
        )
    return tuple(kept.values())


def from_warning(statement: ast.stmt, variables: Variables) -> Deprecation | None:
    """Read a call of `warnings.warn` with a deprecation, or of a helper that is named for one."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    if not isinstance(call, ast.Call):
        return None
    name = last_name(callee(call))
    if name.lstrip("_") != "warn":
        return _from_arguments(call, variables) if may_warn(name) else None
    arguments = [*call.args, *keywords(call).values()]
    message = read_message(keywords(call).get("message") or next(iter(call.args), None), variables)
    by_category = any(_CATEGORY.search(dotted_name(one) or callee(one)) for one in arguments)
    by_wording = re.search(r"deprecated|will be removed", message, re.IGNORECASE)
    return Deprecation(message) if by_category or by_wording else None


def from_decorator(mark: ast.expr, parameters: Collection[str] = ()) -> Iterator[Deprecation]:
    name = dotted_name(mark) or callee(mark)
    if not names_deprecation(name):
        return
    while isinstance(mark, ast.Call) and isinstance(mark.func, ast.Call):
        mark = mark.func
    if not isinstance(mark, ast.Call):
        yield from [] if is_about_parameters(name) else [Deprecation("")]
    elif not is_about_parameters(name):
        yield _from_arguments(mark, {})
    elif _ABOUT_POSITIONS.search(last_name(name)):  # every parameter may still be passed by keyword
        yield Deprecation("", partly=True)
    elif by_keyword := {word: value for word, value in keywords(mark).items() if word in parameters}:
        for word, value in by_keyword.items():
            parts = value.elts if isinstance(value, ast.Tuple) else [value]
            yield _from_arguments(ast.Call(mark.func, parts, []), {})._replace(parameter=word)
    elif (first := string(next(iter(mark.args), None))) and first in parameters:
        yield _from_arguments(mark, {})._replace(parameter=first)


def _from_arguments(call: ast.Call, variables: Variables) -> Deprecation:
    """Read a helper's arguments. Helpers differ, so the message is the first text with a space in it."""
    named = keywords(call)
    texts = [read_message(argument, variables) for argument in (*call.args, *named.values())]
    # A version that is passed by position, or as `version`, may be the one that removes it.
    since = string(named.get("since") or named.get("deprecated_in")) or ""
    words = [text for text in texts if text and not _VERSION.fullmatch(text)]
    message = next((text for text in words if " " in text), words[0] if len(texts) == len(words) == 1 else "")
    return Deprecation(message, since)


def from_docstring(body: list[ast.stmt], parameters: Collection[str] = ()) -> Iterator[Deprecation]:
    text = string(body[0].value) if body and isinstance(body[0], ast.Expr) else None
    if not text or "eprecated" not in text.replace("DEPRECATED", "Deprecated"):
        return
    lines = cleandoc(text).split("\n")
    heading, read_to = "", 0
    for number, line in enumerate(lines):
        if number < read_to:
            continue
        directive = _DIRECTIVE.match(line)
        if not directive:
            named = _PARAMETER_HEADING.match(line)
            if named and named[1] in parameters:
                heading = named[1]
            elif line[:1].strip():
                heading = ""
            continue
        indent, since, rest = directive.groups("")
        following = (lines[index] for index in range(number + 1, len(lines)))
        below = list(takewhile(re.compile(rf"{indent} | *$").match, following))
        read_to = number + 1 + len(below)
        message = one_line(" ".join([rest.lstrip(":. "), *below]))
        partly = _is_about_some_uses(message)
        if indent:
            yield from [Deprecation(message, since, heading, partly)] if heading else []
        elif about := _parameters_named(message, parameters):
            yield from (Deprecation(message, since, name, partly) for name in about)
        elif not re.match(r"[^.]*\b(parameter|argument|keyword|attribute|passing)s?\b", message, re.I):
            yield Deprecation(message, since, partly=partly)


def _is_about_some_uses(message: str) -> bool:
    """Tell whether a docstring's note deprecates one way to use a thing, as in "Passing a list is …"."""
    sentence = message.partition(". ")[0]
    if subject := _SUBJECT.search(sentence):
        if not _WHOLE.fullmatch(subject[1].strip()):
            return True
        sentence = sentence[subject.end() :]
    return bool(_CONDITION.search(re.split(r"(?i)\b(?:use|instead|in favou?r)\b", sentence)[0]))


def _parameters_named(message: str, parameters: Collection[str]) -> list[str]:
    """List those that the first sentence quotes, before any advice on what to use instead."""
    subject = re.split(r"(?i)\. |\b(?:use|instead|in favou?r|replaced)\b", message)[0]
    return [name for name in re.findall(r"[`*'\"](\w+)[`*'\"]", subject) if name in parameters]


def from_body(body: list[ast.stmt], parameters: tuple[Parameter, ...] = ()) -> Iterator[Deprecation]:
    """Yield each warning that every call reaches, or that depends on a parameter alone."""
    variables: dict[str, ast.expr] = {}
    by_name = {parameter.name: parameter for parameter in parameters if parameter.name not in ("self", "cls")}
    always = True
    for statement in body:
        note_variable(statement, variables)
        if always and (warning := from_warning(statement, variables)):
            yield from _unconditional(statement, warning, by_name)
        branch: ast.stmt | None = statement
        while by_name and isinstance(branch, ast.If):
            for inner in branch.body:
                note_variable(inner, variables)
                if warning := from_warning(inner, variables):
                    yield from _blame(branch.test, warning, by_name)
            branch = branch.orelse[0] if len(branch.orelse) == 1 else None
        if always and isinstance(statement, ast.If | ast.Try | ast.For | ast.With | ast.While):
            always = not any(isinstance(node, ast.Return) for node in ast.walk(statement))


def _unconditional(
    statement: ast.stmt, warning: Deprecation, parameters: Collection[str]
) -> Iterator[Deprecation]:
    """Yield what an unguarded warning deprecates. A helper that is handed a parameter speaks of that."""
    call = vars(statement)["value"]
    handed = [name for name in map(dotted_name, (*call.args, *keywords(call).values())) if name in parameters]
    helper = last_name(callee(call))
    if not handed or helper.lstrip("_") == "warn" or (" " in warning.message and handed == ["stacklevel"]):
        yield warning
    else:
        words = {*map(string, call.args), *re.findall(r"\w+", warning.message)}
        yield from (
            warning._replace(parameter=name)
            for name in handed
            if name in words or helper.endswith(f"_{name}")
        )


def note_variable(statement: ast.stmt, variables: dict[str, ast.expr]) -> None:
    if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
        variables[statement.targets[0].id] = statement.value


def _blame(
    test: ast.expr, warning: Deprecation, parameters: Mapping[str, Parameter]
) -> Iterator[Deprecation]:
    match test:
        case ast.BoolOp(op=ast.Or()):
            for part in test.values:
                yield from _blame(part, warning, parameters)
        case ast.Compare(ast.Constant(str() as name), [ast.In()], [ast.Name(id=rest)]) if (
            rest in parameters and parameters[rest].kind == "**"
        ):
            yield warning._replace(parameter=name)
        case ast.Name(id=name) if name in parameters:
            one = parameters[name]
            if "*" not in one.kind:
                yield warning._replace(
                    parameter=name, partly=one.default not in ("None", "False", "0", "''", "()")
                )
        case ast.Compare(ast.Name(id=name), [ast.IsNot() | ast.NotEq()], [other]) if (
            name in parameters and parameters[name].default == unparse(other)
        ):
            yield warning._replace(parameter=name)
        case _:
            # What depends on the state of an object, as in `connection.is_old`, is no matter of its value.
            parts = list(ast.walk(test))
            named = {node.id for node in parts if isinstance(node, ast.Name)} & parameters.keys()
            owners = {dotted_name(node.value) for node in parts if isinstance(node, ast.Attribute)}
            is_plain = len(named) == 1 and owners.isdisjoint({*named, "self", "cls"})
            if is_plain and "*" not in parameters[name := named.pop()].kind:
                yield warning._replace(parameter=name, partly=True)
