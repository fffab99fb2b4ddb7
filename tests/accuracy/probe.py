"""Asks the interpreter about one installed release. It runs in a process of its own, and knows no wheelog.

python -I -S probe.py FOLDER ANSWER.json list PACKAGE
python -I -S probe.py FOLDER ANSWER.json QUESTION SUBJECTS.json
"""

import functools
import importlib
import inspect
import json
import os
import pkgutil
import re
import signal
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from unittest.mock import MagicMock

KEPT = []  # so that no two values share an id
MISSING = object()
SECONDS_FOR_A_CALL = 2
# What a call with made-up arguments must not do, by the names of Python's audit events.
OUTSIDE = re.compile(r"(socket|subprocess|shutil|webbrowser)\.|os\.(?!listdir|scandir)")


@functools.cache
def load(name):
    """The module; False if there is none; None if it is there and cannot be imported here."""
    parent = name.rpartition(".")[0]
    if parent and not load(parent):
        return load(parent)
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        return False if error.name == name else None
    except BaseException:
        return None


def attribute_of(owner, name):
    """Like `getattr`, but a class does not have the `__call__` or `__or__` that `type` gives every class."""
    if (
        inspect.isclass(owner)
        and name in vars(type)
        and name not in dir(owner)
        and callable(vars(type)[name])
    ):
        raise AttributeError(name)
    return getattr(owner, name)


def has_attributes(value, names):
    try:
        functools.reduce(attribute_of, names, value)
    except (AttributeError, ImportError):
        return False
    except Exception:  # a descriptor that is there, and refuses to be read from its class
        return True
    return True


def resolves(name):
    """Whether any way of importing a part and reading the rest works. None if that cannot be tried."""
    parts = name.split(".")
    modules = [load(".".join(parts[:length])) for length in range(1, len(parts) + 1)]
    if any(module and has_attributes(module, parts[index + 1 :]) for index, module in enumerate(modules)):
        return True
    return None if None in modules else False


def is_public(name):
    return not (name.startswith(("_", "test_")) or name in ("tests", "conftest"))


def public_names(name):
    """Each name in and below the module, with its kind and what it has in common with its aliases."""
    if not (module := load(name)):
        return
    yield name, ("module", name)
    is_package = hasattr(module, "__path__")
    listed = vars(module).get("__all__")
    for member in filter(is_public, list(vars(module) if listed is None else listed)):
        try:
            value = getattr(module, member)
        except Exception:
            continue
        if not (inspect.isclass(value) or inspect.isroutine(value)):
            continue
        KEPT.append(value)
        home = f"{getattr(value, '__module__', '')}."
        if listed is not None or (home.startswith(f"{name}.") if is_package else home == f"{name}."):
            kind = "class" if inspect.isclass(value) else "function"
            yield f"{name}.{member}", (kind, f"{id(value)}.{member}")
            for method, function in vars(value).items() if inspect.isclass(value) else ():
                if is_public(method) and inspect.isroutine(function):
                    yield f"{name}.{member}.{method}", ("method", f"{id(value)}.{method}")
    for child in pkgutil.iter_modules(module.__path__) if is_package else ():
        if is_public(child.name):
            yield from public_names(f"{name}.{child.name}")


def find(name):
    """Return what the name refers to, or MISSING."""
    parts = name.split(".")
    for length in range(len(parts), 0, -1):
        if module := load(".".join(parts[:length])):
            with suppress(Exception):
                return functools.reduce(getattr, parts[length:], module)
    return MISSING


def derives(name, base):
    """Tell whether the class has a base of this name, or one that a base's module holds under this name."""
    value = find(name)
    if not inspect.isclass(value):
        return None
    homes = [vars(sys.modules[one.__module__]) for one in value.__mro__ if one.__module__ in sys.modules]
    return any(one.__name__ == base or any(home.get(base) is one for home in homes) for one in value.__mro__)


def parameters(name):
    """List the name, kind and optionality of each parameter that a caller fills, or return None."""
    owner_name, _, member = name.rpartition(".")
    owner, value = find(owner_name), find(name)
    try:
        found = list(inspect.signature(owner if member == "__init__" else value).parameters.values())
    except (TypeError, ValueError):
        return None
    if (
        member != "__init__"
        and takes_self(owner, member)
        and found
        and found[0].kind < found[0].VAR_POSITIONAL
    ):
        del found[0]
    return [(one.name, one.kind, one.default is not one.empty) for one in found]


def takes_self(owner, member):
    return inspect.isclass(owner) and inspect.isfunction(inspect.getattr_static(owner, member, None))


def use(name, parameter, in_part):
    """Use the name, with the parameter if one is given, and return what that shows.

    "warns: MESSAGE", "silent", "documented" (silent, but its docstring or marker says "deprecated"),
    or "unknown": it failed on made-up arguments, or only some uses are said to warn.
    """
    owner_name, _, member = name.rpartition(".")
    owner = find(owner_name)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        value = owner if member == "__init__" else find(name)
        if inspect.ismodule(value) and value.__name__ == name:
            attempt(importlib.reload, value)
        if inspect.isclass(owner) and inspect.isdatadescriptor(value):
            worked = attempt(lambda: getattr(instance_of(owner), member))
        elif callable(value):
            is_method = member != "__init__" and takes_self(owner, member)
            worked = attempt(
                lambda: call(getattr(instance_of(owner), member) if is_method else value, parameter)
            )
        else:
            worked = value is not MISSING
    for one in caught:
        if re.search("deprecat|future|remov", f"{one.category.__mro__} {one.message}", re.IGNORECASE):
            return f"warns: {one.message}"
    if in_part or not worked:
        return "unknown"
    is_marked = hasattr(value, "__deprecated__") or "deprecated" in (inspect.getdoc(value) or "").lower()
    return "documented" if is_marked else "silent"


def attempt(function, *arguments):
    """Tell whether the call returns in time."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(SECONDS_FOR_A_CALL)
    try:
        function(*arguments)
    except BaseException:
        return False
    finally:
        signal.alarm(0)
    return True


def call(function, parameter=""):
    """Call it with a mock for the parameter, and for each one that is required."""
    arguments, keywords = [], {parameter: MagicMock()} if parameter else {}
    for one in inspect.signature(function).parameters.values():
        if one.default is one.empty and one.kind is one.POSITIONAL_ONLY:
            arguments.append(keywords.pop(one.name, MagicMock()))
        elif one.default is one.empty and one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            keywords[one.name] = MagicMock()
    result = function(*arguments, **keywords)
    if inspect.iscoroutine(result) or inspect.isgenerator(result):
        with suppress(StopIteration):
            result.send(None)
    return result


def instance_of(owner):
    """Return an instance, whose constructor's own warnings do not count."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return call(owner)
        except Exception:
            return object.__new__(owner)


def keep_inside(event, arguments):
    if OUTSIDE.match(event) or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise PermissionError(event)


def main(folder, answer, question, subject):
    sys.path.insert(0, folder)
    sys.argv[1:] = []
    warnings.simplefilter("ignore")
    with open(answer, "w") as file:
        if question == "list":
            json.dump(dict(public_names(subject)), file)
            return
        subjects = json.loads(Path(subject).read_text())
        if question == "use":
            sys.dont_write_bytecode = True
            for name, *_ in subjects:
                find(name.rpartition(".")[0] or name)
            sys.addaudithook(keep_inside)
        ask = {"resolves": resolves, "derives": derives, "parameters": parameters, "use": use}[question]
        json.dump([ask(*one) for one in subjects], file)


if __name__ == "__main__":
    main(*sys.argv[1:])
