import multiprocessing
import operator
import os
import random
import threading
import time
from functools import partial

import pytest

from tests.support.archives import wheel
from wheelog.changelog import LARGE_ARCHIVE
from wheelog.runtime.workers import Workers


@pytest.mark.parametrize("threads", [1, 2], ids=["forked where possible", "spawned"])
def test_stopping_ends_our_workers_and_no_other_child(threads, monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: threads)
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


def test_a_large_pair_is_compared_alike_by_one_process_and_by_two(dist, wheelog):
    noise = random.Random(1).randbytes(LARGE_ARCHIVE)
    sources = "def kept(a): ...\ndef gone(): ...\n", "import absent\ndef kept(a, b): ...\n"
    pair = [wheel(dist, f"1.{n}", {"demo/__init__.py": sources[n], "demo/noise": noise}) for n in (0, 1)]
    alone, shared = (wheelog.json("diff", *pair, "--jobs", jobs) for jobs in (1, 2))
    assert alone == shared
    assert all(shared[key] for key in ("api", "definitions", "findings"))


def note_in(folder, _, item):
    (folder / f"{item} {os.getpid()} {time.monotonic_ns()}").touch()


@pytest.mark.parametrize(("jobs", "length"), [(1, 9), (2, 0), (2, 41), (5, 8), (9, 8)])
def test_spreading_runs_each_item_once(jobs, length, tmp_path):
    workers = Workers(jobs, 0, int, bool)
    try:
        workers.spread(partial(note_in, tmp_path), range(length), "noting")
    finally:
        workers.stop()
    assert sorted(int(path.name.split()[0]) for path in tmp_path.iterdir()) == list(range(length))
