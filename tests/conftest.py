"""Fixtures that every area's tests may use."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from kb.database import KnowledgeBase
from pipelines.cli.main import ONE_BLAS_THREAD, program

os.environ.update(ONE_BLAS_THREAD)
# Started as a background job, the tests and their children would ignore Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def _no_settings_from_outside():
    for name in ("LIFELONG_KB", "LIFELONG_CONFIG"):
        os.environ.pop(name, None)


@pytest.fixture(scope="session")
def shared():
    """The public data sets, which lie beside the checkout where there are any."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no public data at ../shared")
    return folder


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs `lifelong ARGUMENTS...` in this process, in an empty folder, and checks its status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, stdin=None):
        words = [str(argument) for argument in arguments]
        result = CliRunner().invoke(program, words, input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="session")
def postgres_server():
    """A throwaway server on loopback. Gives a function that makes a database and its URL."""
    found = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    if not any(found):
        (pytest.fail if os.getenv("CI") else pytest.skip)("PostgreSQL is not installed")
    import psycopg

    programs = Path(next(filter(None, found))).resolve().parent
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"postgresql://analyst:open-sesame@127.0.0.1:{port}"
    numbers = itertools.count()

    def new_database():
        name = f"base{next(numbers)}"
        with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{url}/{name}"

    # Each database is hundreds of files, which a disk can take a minute to delete.
    in_memory = Path("/dev/shm").is_dir() and shutil.disk_usage("/dev/shm").free > 2 << 30
    with tempfile.TemporaryDirectory(dir="/dev/shm" if in_memory else None) as folder:

        def run(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text("open-sesame")
        for path in (folder, Path(folder, "password")) if user else ():
            shutil.chown(path, user)
        run(
            "initdb",
            "-N",
            "-Uanalyst",
            "--pwfile=password",
            "-Ascram-sha-256",
            "-EUTF8",
            "--locale=C",
        )
        run("pg_ctl", "start", "-l", "log", "-o", f"-F -h 127.0.0.1 -p {port} -k ''")
        yield new_database
        run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path, monkeypatch):
    """Where no knowledge base is yet, on each kind of database. `cli` uses it too."""
    on_server = request.param == "postgresql"
    place = request.getfixturevalue("postgres_server")() if on_server else tmp_path / "lifelong.db"
    monkeypatch.setenv("LIFELONG_KB", str(place))
    return str(place)


@pytest.fixture
def any_kb(location):
    return KnowledgeBase(location)
