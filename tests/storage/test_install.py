"""Installed outside the checkout, the program has all its parts: migrations, lists, templates."""

import json
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, as the one commit of a new repository."""
    folder = tmp_path_factory.mktemp("install") / "repository"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*_cache", ".git", ".venv"))
    call("git", "init", cwd=folder)
    call("git", "add", ".", cwd=folder)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    call("git", *author, "commit", "--no-gpg-sign", "-m", "Test", cwd=folder)
    return folder


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_installed_copy_ingests_a_file(repository, tmp_path, kind):
    if kind == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path, cwd=repository)
        [requirement] = tmp_path.glob("*.whl")
        tops = {name.split("/")[0] for name in zipfile.ZipFile(requirement).namelist()}
        assert {top for top in tops if "dist-info" not in top} == {"kb", "lifelong", "pipelines"}
    else:
        requirement = f"git+{repository.as_uri()}"
    environment = tmp_path / "environment"
    python, program = environment / "bin" / "python", environment / "bin" / "lifelong"
    call(sys.executable, "-m", "venv", "--without-pip", environment, cwd=tmp_path)
    pip = (sys.executable, "-m", "pip", "--python", python)
    call(*pip, "install", "--no-deps", requirement, cwd=tmp_path)
    # Borrows the dependencies but not the checkout, whose own .pth file is not read there.
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    found = call(python, "-c", "import kb; print(kb.__file__)", cwd=tmp_path)
    [outcome] = json.loads(call(program, "ingest", ROOT / "data/phone.csv", "--json", cwd=tmp_path))
    call(program, "report", "--out", "report.html", cwd=tmp_path)

    assert found.startswith(str(packages))
    assert (outcome["status"], outcome["added"]) == ("new", outcome["rows"])
    assert "is sound" in call(program, "kb", "check", cwd=tmp_path)
