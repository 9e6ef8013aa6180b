"""Fixtures that every area's tests may use."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from pipelines.cli.main import ONE_BLAS_THREAD, program

os.environ.update(ONE_BLAS_THREAD)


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
