"""The outline of a module, as it is stored."""

from typing import Literal

from msgspec import Struct

from wheelog.model.api import Deprecation, DoubtKind, Parameter, Value

Trait = Literal[
    "transparent",  # as a decorator, it keeps the parameters
    "sets-attributes",  # by computed names
    "fills-mapping",  # it may write to a `globals()` that it is given
    "overload",  # or otherwise only for type checkers: its parameters are not what runs
    "incidental",  # it resolves, but is not offered: a loop or type variable, or set outside the constructor
]


class Import(Struct, frozen=True, omit_defaults=True, tag="import", gc=False):
    module: str  # with its leading dots
    name: str | None  # None for `import module`
    line: int
    renamed_to_itself: bool = False  # `import x as x` marks a re-export


class Definition(Struct, frozen=True, omit_defaults=True, tag="definition", gc=False, eq=False):
    """Hashed by identity: releases that share a file share its definitions, and what follows from them."""

    what: Literal["class", "function", "attribute"]
    line: int
    last_line: int
    annotation: str = ""  # of an attribute, or of what a function returns
    decorators: tuple[str, ...] = ()
    deprecations: tuple[Deprecation, ...] = ()
    traits: tuple[Trait, ...] = ()
    # A function.
    parameters: tuple[Parameter, ...] = ()  # as written, with `self`
    is_async: bool = False
    # An attribute.
    binding: str = ""
    alias_of: str = ""  # `new = old.name`
    made_by: str = ""  # `new = factory(...)`
    value: Value | None = None
    # A class.
    bases: tuple[str, ...] = ()
    metaclass: str = ""
    members: dict[str, "Definition"] = {}
    fields: tuple[Parameter, ...] | None = None  # of a dataclass or named tuple
    doubt: DoubtKind | None = None


Binding = Definition | Import


class Served(Struct, frozen=True, omit_defaults=True):
    """A name that `__getattr__` answers for, or that is written to `globals()`."""

    line: int
    binding: Binding | None = None  # what it returns, where that is plain
    hints: tuple[str, ...] = ()  # the strings beside it in a table, which may say where it lives
    deprecation: Deprecation | None = None


class Outline(Struct, omit_defaults=True):
    names: dict[str, Binding] = {}
    fallbacks: dict[str, Binding] = {}  # as after `except ImportError`
    declared: dict[str, Binding] = {}  # for type checkers alone
    served: dict[str, Served] = {}
    stars: list[Import] = []
    set_elsewhere: list[str] = []  # `name` in `other.name = ...`
    exports: dict[str, int] | None = None  # `__all__`, with the line of each name
    exports_from: list[str] = []  # modules whose `__all__` it takes in
    computed_exports: bool = False
    serves_stub: bool = False  # `__getattr__` is made from the stub beside the module
    doubt: DoubtKind | None = None
    deprecation: Deprecation | None = None
