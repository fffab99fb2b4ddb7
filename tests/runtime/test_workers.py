import ast
import multiprocessing
import operator
import time

from tests.support.running import REPOSITORY
from wheelog.runtime.workers import Workers


def test_stopping_ends_our_workers_and_no_other_child():
    bystander = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(600,))
    bystander.start()
    try:
        workers = Workers(2, 0, int, bool)
        assert list(workers.map(operator.add, range(20), "adding")) == list(range(20))
        assert len(multiprocessing.active_children()) > 1
        workers.stop()
        assert multiprocessing.active_children() == [bystander]
    finally:
        bystander.kill()
        bystander.join()


def test_only_the_command_line_prints_or_exits():
    source = REPOSITORY / "generator/wheelog"
    used = {
        (path.relative_to(source).parts[0], ast.unparse(node))
        for path in source.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Name | ast.Attribute)
    }
    loud = {"print", "sys.stdout", "sys.stderr", "sys.exit", "SystemExit"}
    assert {layer for layer, name in used if name in loud} == {"cli", "__main__.py"}
    # A worker is a process of our own, and sets itself up.
    assert {layer for layer, name in used if name in ("signal.signal", "os._exit")} <= {"cli", "runtime"}
