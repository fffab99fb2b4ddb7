"""The record of one Python file, as it is stored."""

from typing import Literal, NamedTuple

from msgspec import Struct

from wheelog.model.api import Deprecation, DoubtKind, Parameter, Value
from wheelog.model.definitions import Lines
from wheelog.model.interface import InterfaceKind

Trait = Literal[
    "transparent",  # as a decorator, it keeps the parameters
    "sets-attributes",  # by computed names
    "fills-mapping",  # it may write to a `globals()` that it is given
    "fills-caller",  # it may add names to the module that calls it
    "transform",  # it is marked `dataclass_transform`
    "keyword-fields",  # that mark has `kw_only_default=True`
    "overload",  # or otherwise only for type checkers: its parameters are not what runs
    "incidental",  # it resolves, but is not offered: a loop or type variable, or set outside the constructor
]


class Import(Struct, frozen=True, omit_defaults=True, tag="import", gc=False):
    """What a variable is bound to by an import."""

    module: str  # with its leading dots
    name: str | None  # None for `import module`
    line: int
    renamed_to_itself: bool = False  # `import x as x` marks a re-export


class Definition(Struct, frozen=True, omit_defaults=True, tag="definition", gc=False, eq=False):
    """A class, function or attribute. It is hashed by identity, as releases share those of a shared file."""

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
    forwards_to: str = ""  # `super` or a base, whose method of the same name gets all of its arguments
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
    possible_fields: tuple[
        Parameter, ...
    ] = ()  # of any other class, should a `dataclass_transform` make it one
    doubt: DoubtKind | None = None


Binding = Definition | Import


class Served(Struct, frozen=True, omit_defaults=True):
    """A name that `__getattr__` answers for, or that is written to `globals()`."""

    line: int
    binding: Binding | None = None  # what it returns, where that is plain
    hints: tuple[str, ...] = ()  # the strings beside it in a table, which may say where it lives
    deprecation: Deprecation | None = None


class Outline(Struct, omit_defaults=True):
    """What a module defines, imports, exports and serves."""

    names: dict[str, Binding] = {}
    fallbacks: dict[str, Binding] = {}  # as after `except ImportError`
    declared: dict[str, Binding] = {}  # for type checkers alone
    served: dict[str, Served] = {}
    stars: list[Import] = []
    set_elsewhere: list[str] = []  # `name` in `other.name = ...`
    called: list[str] = []  # imported functions that it calls for their effect
    exports: dict[str, int] | None = None  # `__all__`, with the line of each name
    exports_from: list[str] = []  # modules whose `__all__` it takes in
    computed_exports: bool = False
    serves_stub: bool = False  # `__getattr__` is made from the stub beside the module
    doubt: DoubtKind | None = None
    deprecation: Deprecation | None = None


class Fingerprint(NamedTuple):
    """Hashes of a syntax tree, which docstrings, comments and formatting do not change."""

    code: int
    annotations: int


class Block(Struct, frozen=True, array_like=True, gc=False):
    """All that a module defines under one name with `def` or `class`. Inner functions are part of theirs."""

    name: str  # within its module: Image.clone
    kind: Literal["function", "method", "class"]
    lines: tuple[Lines, ...]
    fingerprint: Fingerprint  # without its own name
    has_body: bool
    without_members: Fingerprint | None = None  # of a class
    parameters: tuple[str, ...] = ()  # the names of a function's, with their stars
    signature: int = 0  # a hash of their names, kinds and defaults


class TopImport(NamedTuple):
    """An import that runs whenever its module is imported."""

    module: str  # with its leading dots
    names: tuple[str, ...]  # as in `from module import names`
    line: int
    optional: bool  # the module has tried it, or has checked its surroundings, before this line


class Sighting(NamedTuple):
    """Something on one line of a file."""

    line: int
    checksum: int  # equal for the same thing in another version of the file
    what: str


# A constant is a dotted name as written. In a pattern, one `*` stands for what is computed.
NameForm = Literal["literal", "constant", "pattern"]


class InterfaceUse(NamedTuple):
    """A place that declares a command-line option, or reads an environment variable."""

    kind: InterfaceKind
    form: NameForm
    text: str
    line: int


class Reading(Struct, omit_defaults=True, eq=False):
    """All that is read from one Python file."""

    outline: Outline | None = None  # None if the file cannot be read
    blocks: list[Block] | None = None  # None if their lines cannot be told
    top_imports: tuple[TopImport, ...] = ()
    import_names: tuple[str, ...] = ()  # the top-level name of every absolute import, wherever it stands
    effects: list[Sighting] = []  # of importing it
    padded: list[Sighting] = []
    interface: list[InterfaceUse] = []
    spelled_names: list[str] = []  # folded; what a computed option or variable, in any module, may be called
    may_serve_modules: bool = False  # it touches the import machinery
    may_serve_names: bool = False  # it names a builtin that can set variables by computed names
