"""Real processes that are killed, interrupted, starved of disk or started twice."""

import json
import os
import pty
import random
import resource
import signal
import time

import pytest

from kb.check import check
from kb.database import KnowledgeBase
from kb.history import runs
from lifelong.errors import LifelongError
from pipelines import vectors
from pipelines.nightly import run
from pipelines.tasks import job
from tests.storage.support import HISTORY, contents, reviews, save, save_domains, start, wait_until


@pytest.fixture
def second_night(inbox, tmp_path):
    """Runs a first night on a base and fills the inbox for a second. Gives how that should end."""

    def prepare(kb):
        undisturbed = KnowledgeBase(tmp_path / "undisturbed.db")
        save_domains(inbox, "ab", 200)
        for base in (kb, undisturbed):
            run(base, inbox)
        save_domains(inbox, "abcd", 400)
        run(undisturbed, inbox)
        return contents(undisturbed, HISTORY)

    return prepare


def holding(kb):
    return kb.path.with_name("lifelong.db.lock").exists()


def test_a_run_killed_at_any_moment_ends_as_an_undisturbed_one(kb, inbox, second_night):
    expected, draw = second_night(kb), random.Random(0)
    wal = kb.path.with_name("lifelong.db-wal")
    for moment in ("learning", "learning", "writing"):
        process = start("run", inbox, "--kb", kb.path)
        if moment == "writing":
            wait_until(lambda p=process: p.poll() is not None or (wal.exists() and size_of(wal)))
        else:
            time.sleep(draw.uniform(0.2, 1.0))
        process.kill()
        process.communicate()
        assert check(kb) == []
    kb.wait = 0  # a dead run's hold must not be waited for
    run(kb, inbox)
    assert contents(kb, HISTORY) == expected


def size_of(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def test_a_run_stopped_between_waves_ends_as_an_undisturbed_one(
    kb, inbox, second_night, monkeypatch
):
    monkeypatch.setattr(job, "WAVE_SIZE", 2)
    monkeypatch.setattr(vectors, "MIN_TOKENS", 1000)
    expected = second_night(kb)

    def stop_in_second_wave(step, done):
        if len(runs(kb)) > 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(kb, inbox, progress=stop_in_second_wave)
    assert len(contents(kb)["domain"]) == 2
    run(kb, inbox)
    assert contents(kb, HISTORY) == expected


@pytest.mark.parametrize(("names", "step"), [("a", b"Learning"), ("abc", b"Drafting")])
def test_ctrl_c_under_the_progress_bar_stops_an_endless_run(kb, inbox, names, step):
    save_domains(inbox, "a")
    run(kb, inbox)
    save_domains(inbox, names)
    before, screen = contents(kb), b""
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    process = start(
        "run", inbox, "--kb", kb.path, "--sweeps", 10**9, stderr=theirs, env=environment
    )
    os.close(theirs)
    try:
        while step not in screen:
            screen += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    finally:
        process.kill()
        os.close(ours)
    assert process.returncode == 1
    assert contents(kb) == before
    assert not holding(kb)


def test_a_full_disk_loses_nothing(kb, inbox, second_night):
    expected = second_night(kb)
    before = contents(kb)

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    process = start("run", inbox, "--kb", kb.path, preexec_fn=little_room)
    [line] = process.communicate()[1].splitlines()

    assert process.returncode == 1
    assert "disk" in line
    assert (check(kb), contents(kb)) == ([], before)
    run(kb, inbox)
    assert contents(kb, HISTORY) == expected


def test_two_runs_at_once_learn_each_domain_once(any_kb, inbox):
    save_domains(inbox, "abc")
    with any_kb.hold("kb vectors"):
        processes = [start("run", inbox, "--json") for _ in range(2)]
        for process in processes:
            assert "held by lifelong kb vectors" in process.stderr.readline()
    nights = [json.loads(process.communicate()[0]) for process in processes]

    assert sorted(night[0]["status"] for night in nights) == ["new", "unchanged"]
    assert [each.domain for each in runs(any_kb)] == ["a", "b", "c"]


def test_a_dead_runs_hold_clears_itself(cli, any_kb, inbox):
    save(inbox / "a.csv", reviews(60))
    run(any_kb, inbox)
    process = start("run", inbox, "--sweeps", 10**9)
    try:
        wait_until(lambda: "held by" in str(attempt_hold(any_kb)))
        assert f"process {process.pid}" in cli("run", inbox, "--wait", 0, status=1).stderr
        cli("kb", "topics", "a")
        cli("kb", "label", "a", 1, "while it runs")
    finally:
        process.kill()
        process.communicate()
    cli("run", inbox, "--wait", 60)


def attempt_hold(kb):
    kb.wait = 0
    try:
        with kb.hold("probe"):
            return None
    except LifelongError as error:
        return error
