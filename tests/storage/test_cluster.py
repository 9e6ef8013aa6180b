import os
import signal
import socket

import pytest
from distributed import Client, LocalCluster

from kb.check import check
from kb.database import KnowledgeBase
from lifelong.errors import LifelongError
from pipelines import vectors
from pipelines.nightly import run
from pipelines.tasks import cluster as cluster_module
from tests.storage.support import contents, save_domains


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    folder = str(tmp_path_factory.mktemp("dask"))
    with (
        LocalCluster(
            n_workers=2, local_directory=folder, scheduler_kwargs=scheduler, **options
        ) as it,
        Client(it, set_as_default=False) as connected,
    ):
        yield connected


@pytest.fixture
def local_result(inbox, tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MIN_TOKENS", 1000)
    save_domains(inbox, "abcd", 200)
    local = KnowledgeBase(tmp_path / "local.db")
    run(local, inbox)
    return contents(local)


def test_two_workers_give_the_topics_of_a_local_run(cli, kb, inbox, client, local_result):
    cli("run", inbox, "--cluster", client.scheduler.address)
    assert contents(kb) == local_result
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_killed_worker_changes_nothing(kb, inbox, client, local_result):
    victims = [min(client.run(os.getpid).values())]

    def kill_one(step, done):
        if step == "Learning topics" and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    run(kb, inbox, cluster=client.scheduler.address, progress=kill_one)

    assert not victims
    assert (check(kb), contents(kb)) == ([], local_result)


def test_a_cluster_with_no_workers_is_not_waited_on_for_ever(kb, inbox, monkeypatch):
    monkeypatch.setattr(cluster_module, "NO_WORKER_SECONDS", 0.2)
    save_domains(inbox, "a")
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=scheduler
        ) as empty,
        pytest.raises(LifelongError, match="the cluster failed"),
    ):
        run(kb, inbox, cluster=empty.scheduler_address)
    assert not kb.exists()


def test_a_cluster_that_does_not_answer_gets_one_line(cli, inbox, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    save_domains(inbox, "a")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = cli("run", inbox, "--cluster", f"127.0.0.1:{deaf.getsockname()[1]}", status=1)
    assert result.stderr.startswith("Error: cannot reach the cluster")
