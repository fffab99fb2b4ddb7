"""Run `app.py`, and record where it fails and which of some files' lines ran without an error.

Usage: python -I -S trial.py ANSWER WATCHED_FILES_AS_JSON FOLDER...
"""

import json
import runpy
import sys
import traceback
import warnings
from pathlib import Path


def main(answer, watched, *folders):
    watched = set(json.loads(watched))
    events = {"line": set(), "exception": set()}

    def trace(frame, event, _):
        if frame.f_code.co_filename not in watched:
            return None
        if event in events:
            events[event].add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    sys.path[:0] = folders
    del sys.argv[1:]
    warnings.simplefilter("ignore")
    result = {"kinds": [], "message": "", "frames": []}
    sys.settrace(trace if watched else None)
    try:
        runpy.run_path(str(Path("app.py").resolve()), run_name="__main__")
    except Exception as error:
        result = {
            "kinds": [kind.__name__ for kind in type(error).__mro__],
            "message": str(error),
            "frames": [(one.filename, one.lineno) for one in traceback.extract_tb(error.__traceback__)],
        }
    sys.settrace(None)
    Path(answer).write_text(json.dumps(result | {name: list(places) for name, places in events.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
