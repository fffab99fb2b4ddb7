"""What stands behind a name in one release, and how that changes in another."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from wheelog.model.files import Place

# In the order of what a reader must act on.
Category = Literal["breaking", "unsure", "deprecated", "behaviour", "added", "minor"]
CATEGORIES: tuple[Category, ...] = get_args(Category)

What = Literal[
    "module",
    "class",
    "function",
    "method",
    "attribute",
    "name",  # it resolves, to something that we cannot look into
    "unknown",  # it may resolve: its doubt says why
    "ownerless",  # its module or class is itself missing, or is not listed
]
DoubtKind = Literal[
    "getattr",  # the `__getattr__` of the subject, a module or class
    "computed",  # the subject, a module or class, makes names as it runs
    "setattr",  # the constructor of the subject sets attributes by computed names
    "star",  # a star import from the subject, which is not read
    "base",  # the subject, a base class that is not read
    "decorator",  # the subject, a class decorator or metaclass
    "native",  # the subject is native code
    "unparsed",  # the subject does not parse
    "limit",  # the subject is past a limit on reading
    "object",  # the subject is an object, or belongs to another package
]
ParameterKind = Literal["positional", "either", "*", "keyword", "**"]


class Doubt(NamedTuple):
    """Why a name that is not defined may still resolve."""

    kind: DoubtKind
    subject: str


class Deprecation(NamedTuple):
    message: str  # in the author's words; may be empty
    since: str = ""  # the version that the author names
    parameter: str = ""  # empty for the symbol itself
    partly: bool = False  # only some values of the parameter, or some uses of the symbol


class Parameter(NamedTuple):
    name: str
    kind: ParameterKind
    default: str = ""  # as written; empty when there is none
    annotation: str = ""
    value: str = ""  # of the default, where that is a literal or names one
    restored: str = ""  # what the body puts in the default's place


class Value(NamedTuple):
    """A literal, spelled one way however it was written."""

    text: str
    digest: str = ""  # of the whole, where the text is cut short


class State(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a caller can rely on behind one name. It holds no line numbers."""

    what: What
    public: bool = False
    origin: str = ""  # where it is defined
    inherited: bool = False
    parameters: tuple[Parameter, ...] | None = None  # without `self`; None if they are not known
    wrapper: str = ""  # a decorator that may replace the parameters: they are then not the caller's
    is_async: bool | None = None
    annotation: str = ""  # of an attribute, or of what a function returns
    # A method is instance, class or static; a property is read-only or settable. Other attributes are
    # instance (set on `self`), object (made by a call, so perhaps callable), placeholder (None),
    # declared (a bare annotation) or plain.
    binding: str = ""
    abstract: bool = False
    bases: tuple[str, ...] = ()  # as written
    ancestors: tuple[str, ...] = ()  # the short names of its public bases, nearest first
    former_bases: tuple[str, ...] = ()  # old names that may still stand for one of them
    stdlib_bases: tuple[str, ...] = ()  # their members have no entries
    stdlib_pythons: tuple[int, ...] = ()  # the minor versions of Python in which to look those members up
    listed: bool = False  # its members have entries of their own
    doubt: Doubt | None = None  # of a module or class: why it may hold more than those
    deprecations: tuple[Deprecation, ...] = ()
    value: Value | None = None  # may differ in every release, and takes part in no other rule

    @property
    def deprecation(self) -> Deprecation | None:
        return next((one for one in self.deprecations if not (one.parameter or one.partly)), None)


FactKind = Literal[
    # About the parameter in `subject`, spelled with its stars.
    "loses",
    "gains",
    "gains-required",
    "inserts",  # a new one, before the one in `new`: it shifts those that follow
    "moves",
    "requires",
    "optional",
    "keyword-only",
    "positional-only",
    "positional-or-keyword",
    "default",  # from `old` to `new`
    "parameter-annotation",
    "deprecated-parameter",  # with `message` and `since`
    "deprecated-values",  # some of its values; with `message`
    # About the symbol.
    "deprecated",  # with `message` and `since`
    "deprecated-uses",  # some of them; with `message` and `since`
    "unsure",  # `new` is the kind of doubt, and `subject` its subject
    "kind",  # from `old` to `new`, as from function to attribute
    "binding",  # from an `old` method to a `new` one: instance, class or static
    "async",
    "sync",
    "loses-setter",
    "read-only",  # an attribute becomes a property without a setter
    "abstract",
    "loses-base",  # the `subject`
    "bases",
    "value",  # from `old` to `new`; either ends in an ellipsis if it is cut short
    "annotation",
    "return-annotation",
    "listed",  # it is now public, and resolved before
    "defined",  # it is now defined, and the `subject`, which is not read, may have served it before
    "declared",  # it is new, and is only an annotation
    "unlisted",  # it is no longer public, and still resolves
    "wrapped",  # the parameters as written change, behind the decorator in `subject`
]


class Fact(NamedTuple):
    """One way in which a symbol changed."""

    kind: FactKind
    category: Category
    subject: str = ""
    old: str = ""
    new: str = ""
    message: str = ""
    since: str = ""


class Signature(NamedTuple):
    """A signature in parts, so that it can be cut between parameters."""

    head: str  # `async run`, `class Client` or `timeout`
    parts: tuple[str, ...] | None = None  # what stands in brackets
    tail: str = ""  # ` -> int` or `: float`

    def __str__(self) -> str:
        return self.head + ("" if self.parts is None else f"({', '.join(self.parts)})") + self.tail


class Span(NamedTuple):
    """Where a name is defined, and where its module exports it."""

    defined: Place | None = None
    last_line: int = 0
    exported: Place | None = None


@dataclass(frozen=True, slots=True)
class ApiChange:
    symbol: str
    kind: Literal["added", "removed", "changed"]
    what: str  # module, class, function, method, attribute or name
    category: Category = "minor"
    facts: tuple[Fact, ...] = ()  # the most pressing first
    old_signature: Signature | None = None
    new_signature: Signature | None = None
    old_deprecations: tuple[Deprecation, ...] = ()  # of the symbol and of whole parameters
    origin: str = ""  # where it is defined, in the newer release if it is there
    inherited: bool = False  # its class has it from a base
    is_old_definition: bool = False  # it is added as one more name for something that was there
    aliases: tuple[str, ...] = ()  # other public names of the same definition
    place: Place | None = None
    importers: int = 0  # how many of the package's own modules import it, or its class
    moved_to: str = ""  # of a removed name: the public name that its definition now has
