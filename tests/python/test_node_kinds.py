"""Every kind of syntax node has a sample here, and every reader must see what stands inside each."""

import ast

import libcst
import pytest

from tests.support.api import changes
from wheelog.python.parsing import parse
from wheelog.python.reader import read_module
from wheelog.reviews.uses.code import find_uses

# HOLE is evaluated when the module runs.
EXPRESSIONS = """
    a and HOLE; (a := HOLE); a + HOLE; -HOLE; (lambda a=HOLE: a); a if HOLE else b; {a: HOLE}
    {**HOLE}; {HOLE}
    [a for a in HOLE]; {HOLE for a in b}; {a: HOLE for a in b}; (a for a in HOLE); [a for a in b if HOLE]
    a < HOLE; f(HOLE); f(a=HOLE); f(*HOLE); f'{HOLE}'; f'{a:{HOLE}}'; HOLE.a; a[HOLE]; a[HOLE:]
    t'{HOLE}'; f'{a['b'] + HOLE}'; [*HOLE for a in b]; {**HOLE for a in b}; await HOLE; (yield HOLE)
    (yield from HOLE); return HOLE; del a[HOLE]; a = HOLE; a[HOLE] = b; a += HOLE; a: int = HOLE; raise HOLE
    assert HOLE; [HOLE]; (HOLE,)
"""
HEADERS = [
    *("def f(a=HOLE): pass", "@HOLE\nasync def f(): pass", "class A(HOLE): pass", "class A(a=HOLE): pass"),
    *("def f[T](a=HOLE): pass", "for a in HOLE: break", "while HOLE: continue", "with HOLE as a: pass"),
    *("async for a in HOLE: pass", "async with HOLE: pass", "try: pass\nexcept HOLE: pass"),
    *("match HOLE:\n case _: pass", "match a:\n case [1, None, *b] | {1: A(), **b} if HOLE: pass"),
]
# BODY stands where a statement may run in the module's own scope.
BLOCKS = [
    *("if a:\n BODY", "if a: pass\nelse:\n BODY", "for a in b:\n BODY", "for a in b: pass\nelse:\n BODY"),
    *("while a:\n BODY", "with a:\n BODY", "try:\n BODY\nfinally: pass", "try: pass\nfinally:\n BODY"),
    *("try: pass\nexcept A, B:\n BODY", "try: pass\nexcept* A:\n BODY", "match a:\n case 1:\n  BODY"),
    "try: pass\nexcept A: pass\nelse:\n BODY",
]
WITHOUT_HOLES = ["import a", "lazy import a", "from a import b", "lazy from a import b", "global a"]
WITHOUT_HOLES += ["nonlocal a", "type X[T, *U, **V] = int"]
WITH_HOLES = [one.strip() for line in EXPRESSIONS.strip().split("\n") for one in line.split(";")] + HEADERS
SAMPLES = WITH_HOLES + BLOCKS + WITHOUT_HOLES


def kinds_below(*bases):
    below = {kind for base in bases for kind in base.__subclasses__()}
    return below | kinds_below(*below) if below else set()


def test_the_samples_hold_every_kind_of_node_that_the_reader_can_get():
    rewritten = {"TypeAlias", "TemplateStr", "Interpolation"}
    former = {"Num", "Str", "Bytes", "NameConstant", "Ellipsis", "_ast_Ellipsis"}
    kinds = {kind.__name__ for kind in kinds_below(ast.stmt, ast.expr, ast.pattern)}
    sampled = {type(node).__name__ for sample in SAMPLES for node in ast.walk(parse(f"{sample}\n"))}
    assert kinds - sampled <= rewritten | former
    assert sampled.isdisjoint(rewritten)


def test_the_samples_hold_every_kind_of_node_that_libcst_knows():
    def kinds_in(node):
        return {type(node).__name__}.union(*map(kinds_in, node.children))

    kinds = kinds_below(libcst.BaseSmallStatement, libcst.BaseCompoundStatement, libcst.BaseExpression)
    texts = [*SAMPLES, "1.0, 1j, 'a' 'b', ..."]
    sampled = set().union(*(kinds_in(libcst.parse_module(f"{text}\n")) for text in texts))
    assert {kind.__name__ for kind in kinds if "Base" not in kind.__name__} - sampled == set()


@pytest.mark.parametrize("sample", WITH_HOLES + [block.replace("BODY", "HOLE") for block in BLOCKS])
def test_a_call_is_seen_wherever_it_runs(sample):
    source = f"import lib, os\n{sample}\n".replace("HOLE", "os.system(lib.used)").encode()
    assert [effect.what for effect in read_module(source).effects] == ["start a process: os.system()"]
    usage = find_uses({"a.py": source}, ["lib"], "manylinux_x86_64", installed=True)
    assert "lib.used" in [use.target.name for use in usage.uses]


@pytest.mark.parametrize("block", BLOCKS)
def test_a_definition_is_seen_in_every_block(dist, block):
    old, new = (block.replace("BODY", body) + "\n" for body in ("def f(): import lib", "pass"))
    assert changes(dist, old, new) == ["breaking f: removed"]
    reading = read_module(old.encode())
    assert ([block.name for block in reading.blocks], reading.import_names) == (["f"], ("lib",))
