"""A function or attribute as its users meet it, once its decorators have had their say."""

import re
from keyword import iskeyword
from typing import Literal

from wheelog.api.namespaces import Namespaces, Target
from wheelog.model.api import Parameter, State
from wheelog.model.remembering import remembered
from wheelog.python.deprecations import is_about_parameters, names_deprecation
from wheelog.python.expressions import last_name
from wheelog.python.shapes import Definition

Effect = Literal[
    "none", "forwards", "sync", "property", "attribute", "class", "static", "abstract", "unknown"
]
# By their last name, since backports and copies keep it.
_KNOWN: dict[str, tuple[Effect, ...]] = {
    **dict.fromkeys(("overload", "override", "final", "no_type_check", "dataclass_transform"), ("none",)),
    **dict.fromkeys(("cache", "lru_cache", "singledispatch", "singledispatchmethod", "wraps"), ("none",)),
    **dict.fromkeys(("contextmanager", "asynccontextmanager"), ("sync",)),
    **dict.fromkeys(("property", "getter"), ("property",)),
    **dict.fromkeys(("setter", "deleter"), ("attribute",)),
    "classmethod": ("class",),
    "staticmethod": ("static",),
    "abstractmethod": ("abstract",),
    "abstractproperty": ("abstract", "property"),
    "abstractclassmethod": ("abstract", "class"),
    "abstractstaticmethod": ("abstract", "static"),
}
_MAKES_ATTRIBUTE = re.compile(r"(property|attribute|_attr)$", re.IGNORECASE)
# Python passes their arguments by position, whatever they are called.
_OPERATOR = re.compile(r"__(?!init|new|call)\w+__")
_AWAITABLE = re.compile(r"[\w.]*(Awaitable|Coroutine|Future|Task|AsyncIter\w+|AsyncGenerator)\b")
_ON_THE_CLASS = ("__init_subclass__", "__class_getitem__")


def describe_attribute(target: Target, definition: Definition, public: bool) -> State:
    return State(
        "attribute",
        public,
        target.dotted,
        annotation=definition.annotation,
        binding=definition.binding,
        deprecations=definition.deprecations,
        value=definition.value,
    )


def describe_function(spaces: Namespaces, target: Target, definition: Definition, public: bool) -> State:
    marks = [(one, mark) for mark in definition.decorators for one in _effects(spaces, target.module, mark)]
    parameters = [_with_values(spaces, target, one) if one.default else one for one in definition.parameters]
    return _function_state(target, definition, public, tuple(marks), tuple(parameters))


def _with_values(spaces: Namespaces, function: Target, parameter: Parameter) -> Parameter:
    """Return the parameter with the values of the constants that stand for its default."""
    value = parameter.value or _value_of(spaces, function, parameter.default)
    restored = _value_of(spaces, function, parameter.restored) or parameter.restored
    is_same = (value, restored) == (parameter.value, parameter.restored)
    return parameter if is_same else parameter._replace(value=value, restored=restored)


@remembered(2**14)
def _function_state(
    target: Target,
    definition: Definition,
    public: bool,
    marks: tuple[tuple[Effect, str], ...],
    parameters: tuple[Parameter, ...],
) -> State:
    """Return the function's state, given the effects of its decorators and the values of its defaults."""
    owner, _, name = target.name.rpartition(".")
    effects = dict(marks)
    if owner and ("property" in effects or "attribute" in effects):
        settable = "settable" if definition.binding else "read-only"
        return State(
            "attribute",
            public,
            target.dotted,
            annotation=definition.annotation,
            binding=settable if "property" in effects else "object",
            abstract="abstract" in effects,
            deprecations=definition.deprecations,
        )
    binding = ""
    if owner:
        on_class = "class" in effects or name in _ON_THE_CLASS
        binding = "class" if on_class else "static" if "static" in effects else "instance"
        if binding != "static" and parameters and parameters[0].kind in ("positional", "either"):
            parameters = parameters[1:]
        if name.startswith("__") and _OPERATOR.fullmatch(name):
            parameters = tuple(
                one._replace(kind="positional") if one.kind == "either" else one for one in parameters
            )
    hides_async = "forwards" in effects or "unknown" in effects
    hides_async |= not definition.is_async and bool(_AWAITABLE.match(definition.annotation))
    return State(
        "method" if owner else "function",
        public,
        target.dotted,
        parameters=None if "overload" in definition.traits else parameters,
        wrapper=effects.get("unknown", ""),
        is_async=None if hides_async else definition.is_async and "sync" not in effects,
        annotation=definition.annotation,
        binding=binding,
        abstract="abstract" in effects,
        deprecations=definition.deprecations,
    )


def _value_of(spaces: Namespaces, function: Target, default: str) -> str:
    """Return the value of the constant that a default names, or "" if it names none."""
    if not default.replace(".", "").isidentifier() or iskeyword(default):
        return ""
    target = spaces.evaluate_beside(function, default)
    # `Colour.RED` may be a member of an enumeration, which is not the literal that it is given.
    is_constant = "." not in target.name or "." not in default
    value = target.definition.value if target.definition and is_constant else None
    return value.text if value and not value.digest else ""


def _effects(spaces: Namespaces, module: str, written: str) -> tuple[Effect, ...]:
    if known := _KNOWN.get(last_name(written)):
        return known
    target = spaces.evaluate(module, written)
    if known := _KNOWN.get(last_name(target.name)):
        return known
    definition = target.definition
    if definition and definition.made_by:  # an instance that decorates
        maker = spaces.evaluate(target.module, definition.made_by).definition
        definition = maker.members.get("__call__") if maker else None
    elif definition and definition.what == "class":
        if (
            "__get__" in definition.members
            and "__call__" not in definition.members
            and "method" not in written
        ):
            return ("attribute",)
        definition = definition.members.get("__call__")
    if _MAKES_ATTRIBUTE.search(written):
        return ("attribute",)
    if names_deprecation(written) and not is_about_parameters(written):
        return ("none",)
    return ("forwards",) if definition and "transparent" in definition.traits else ("unknown",)
