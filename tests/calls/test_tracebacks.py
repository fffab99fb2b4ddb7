"""Reading a traceback. The browser's reader is held to the same table."""

import json
from pathlib import Path

import pytest

from wheelog.calls.tracebacks import read_frames

CASES = json.loads(Path(__file__).with_name("traceback_cases.json").read_bytes())


@pytest.mark.parametrize(("text", "frames"), CASES, ids=range(len(CASES)))
def test_frames_are_read(text, frames):
    assert list(map(list, read_frames(text))) == frames
