"""What is kept of a pasted traceback, and where it goes."""

import io
import json
import runpy
import traceback
from urllib.parse import unquote_plus

import pytest
from playwright.sync_api import expect
from rich.console import Console
from rich.traceback import Traceback

from tests.support.browser import in_modules

PASTED = """Traceback (most recent call last):
  File "/venv/site-packages/demo/_core.py", line 3, in fetch
    return "value one"  # note
  File "<stdin>", line 1, in <module>
KeyError: hunter2
"""


@pytest.mark.parametrize("path", ["", "../", "search/", "../absent/"])
@pytest.mark.parametrize("by_clipboard", [True, False])
def test_only_frames_are_kept_and_nothing_is_sent(demo, visit, path, by_clipboard):
    page, sent = visit(demo.url + path), []
    page.context.on("request", lambda request: sent.append(request.url.partition("#")[0]))
    box = page.locator("input[name=find]")
    if by_clipboard:
        page.evaluate("text => navigator.clipboard.writeText(text)", PASTED)
        box.press("ControlOrMeta+v")
    else:
        box.fill(PASTED)
    box.press("Enter")
    expect(page.locator(".wl-answer")).to_have_text("1 of 2 frames is in demo.")
    page.reload()
    expect(page.locator(".wl-answer")).to_have_text("1 of 2 frames is in demo.")
    assert sent and not [url for url in sent if "?" in url]
    assert "_core.py" in unquote_plus(page.url)
    assert "hunter2" not in page.url + page.content() + page.evaluate("JSON.stringify(sessionStorage)")
    visit.problems[:] = [problem for problem in visit.problems if "404" not in problem]


def test_every_frame_is_read_wherever_rich_wraps_it(demo, visit, tmp_path):
    texts, expected = [], []
    for length in range(1, 80):
        script = tmp_path / ("d" * length) / "failing.py"
        script.parent.mkdir()
        script.write_text("\n" * 120 + "def fail(key):\n    raise KeyError(key)\nfail('hunter' + '2')\n")
        with pytest.raises(KeyError) as caught:
            runpy.run_path(str(script))
        trace = caught.tb
        while trace.tb_frame.f_code.co_filename != str(script):
            trace = trace.tb_next
        console = Console(file=io.StringIO(), width=80)
        console.print(Traceback.from_exception(KeyError, caught.value, trace))
        plain = "".join(traceback.format_exception(KeyError, caught.value, trace))
        texts += [console.file.getvalue(), plain, plain.replace("\n", "\r\n"), json.dumps(plain)]
        frames = traceback.extract_tb(trace)
        expected += [[[script.as_posix(), one.lineno, one.name, one.line] for one in frames]] * 4
    page = visit(demo.url)
    for text in ("text", "m.framesOnly(text)"):
        read = f"return x.map((text) => m.framesOf({text}).map(Object.values))"
        assert in_modules(page, "lib/frames", read, texts) == expected
    assert "hunter2" not in in_modules(page, "lib/frames", "return x.map(m.framesOnly).join()", texts)
