"""Asks the interpreter about one installed release. It runs in a process of its own, and knows no wheelog.

python -I -S probe.py FOLDER ANSWER.json list PACKAGE
python -I -S probe.py FOLDER ANSWER.json resolve NAMES.json
"""

import functools
import importlib
import inspect
import json
import pkgutil
import sys
import warnings
from pathlib import Path

KEPT = []  # so that no two values share an id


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


def has_attributes(value, names):
    try:
        functools.reduce(getattr, names, value)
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


def main(folder, answer, question, subject):
    sys.path.insert(0, folder)
    sys.argv[1:] = []
    warnings.simplefilter("ignore")
    if question == "list":
        found = dict(public_names(subject))
    else:
        found = {name: resolves(name) for name in json.loads(Path(subject).read_text())}
    Path(answer).write_text(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
