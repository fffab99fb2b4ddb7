"""Tables of own code, where a comment names the impact that a line must have, and their runs."""

import json
import re
import subprocess
import sys
from textwrap import dedent

RUN = """
import json, runpy, sys, warnings
warnings.simplefilter("ignore")
sys.path[:0] = sys.argv[1:3]
failed = []
for name in sys.argv[3:]:
    try:
        runpy.run_module(name)
    except Exception:
        failed.append(name)
print(json.dumps(failed))
"""


def marks(case):
    lines = enumerate(dedent(case).split("\n"), 1)
    pattern = r"# (breaking|unsure|deprecated|behaviour)(, fails)?$"
    return [(number, mark[1]) for number, line in lines if (mark := re.search(pattern, line))]


def case_files(cases):
    return {f"case_{name}.py": dedent(text) for name, text in cases.items()}


def impacts_of(result, name):
    return sorted((one.line, one.category) for one in result.impacts if one.path == f"case_{name}.py")


def failing(cases, installed, project):
    """List the cases that raise an error with the packages in the folder `installed`."""
    command = [sys.executable, "-IBc", RUN, installed, project, *(f"case_{name}" for name in cases)]
    return [name.removeprefix("case_") for name in json.loads(subprocess.check_output(command))]


def meant_to_fail(cases):
    """List the cases with a line that is breaking, or has another mark and then `, fails`."""
    return [name for name, text in cases.items() if re.search(r"(# breaking|, fails)$", text, re.MULTILINE)]
