"""A change that leaves a call as it was has no impact on it."""

from tests.support.archives import wheel
from tests.support.upgrades import review

OLD = """
class Default:
    def __init__(self, arg): ...
def pick(key): ...
def store(name, mode=0): ...
def join(sep="/"): ...
def field(alias=None): ...
def fades(): ...
"""
NEW = '''
class _Base:
    def __init__(self, update=False): ...
class Default(_Base):
    def __new__(cls, arg=None): ...
def pick(key):
    """.. deprecated:: 2.0 Returning a tuple from a callable is deprecated."""
@deprecate_nonkeyword_arguments(name="store")
def store(name, mode=0): ...
def join(sep=None):
    sep = sep or "/"
def field(alias=_Unset): ...
def fades():
    """.. deprecated:: 2.0 This function is deprecated."""
'''
CODE = """
import lib
lib.Default(arg=50)
lib.pick(0)
lib.store(name='a')
lib.join()
lib.field()
lib.fades()
"""


def test_only_the_call_that_changes_is_listed(tmp_path):
    for version, text in (("1.0", OLD), ("2.0", NEW)):
        wheel(tmp_path / "dist", version, {"lib.py": text}, name="lib")
    result = review(tmp_path, "lib==1.0", "lib==2.0", {"app.py": CODE})
    assert [(one.symbol, one.category) for one in result.impacts] == [("lib.fades", "deprecated")]
