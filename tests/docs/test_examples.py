"""Runs the examples of the README and the docs: each page's in order, in a folder of its own."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest

import lifelong
from pipelines.cli.main import program

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SET_UP = re.compile(r"(git|cd|make|pip|source|\.|(\S*/)?python benchmarks/\S+)( |$)")
NEEDS_A_SERVER = re.compile("postgresql://|--cluster")


def blocks(page):
    found = re.findall(r"^( *)```(\w*)\n(.*?)^\1```$", page.read_text("utf-8"), re.M | re.S)
    return [(language, re.sub(f"(?m)^{indent}", "", code)) for indent, language, code in found]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    kb = lifelong.KnowledgeBase(tmp_path_factory.mktemp("sample") / "lifelong.db")
    kb.ingest(*(ROOT / "data").glob("*.csv"))
    return kb


@pytest.fixture
def checkout(sample, tmp_path, monkeypatch):
    """What a reader has after the quick start."""
    folder = tmp_path / "checkout"
    shutil.copytree(ROOT / "data", folder / "data")
    (folder / ".venv").symlink_to(sys.prefix)
    (tmp_path / "shared").symlink_to(ROOT.parent / "shared")
    for name in ("lifelong.db", "demo.db"):
        sample.backup(folder / name)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, checkout, request):
    variables = {}
    for language, code in blocks(page):
        if "../shared" in code:
            request.getfixturevalue("shared")
        if language == "sh":
            run_shell(code)
        elif language == "python":
            exec(compile(code, page.name, "exec"), variables)
        elif language == "sql":
            assert lifelong.KnowledgeBase().sql(code), f"no rows from {code}"
        elif language == "toml":
            Path("example.toml").write_text(code, "utf-8")
            lifelong.load_config("example.toml")
        elif language in ("cron", "ini"):
            parse_commands(code)
        else:
            assert language in ("text", "json", "csv"), f"cannot run a ```{language} block"


def run_shell(code):
    lines = []
    for line in code.replace("\\\n", " ").splitlines():
        if SET_UP.match(line):
            check_set_up(line)
        elif NEEDS_A_SERVER.search(line):
            parse_commands(line)
        else:
            lines.append(line)
    command = ["bash", "-exo", "pipefail", "-c", "\n".join(lines)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def check_set_up(line):
    """Installing and benchmarking take too long to run here, but what they name must exist."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for extras in re.findall(r"\[([\w,]+)\]", line) if line.startswith("pip") else ():
        assert set(extras.split(",")) <= set(project["optional-dependencies"])
    for target in re.findall(r"\bmake (\w+)", line.partition("#")[0]):
        assert re.search(f"(?m)^{target}:", (ROOT / "Makefile").read_text("utf-8"))
    for script in re.findall(r"benchmarks/\S+", line):
        assert (ROOT / script).is_file()


def parse_commands(text):
    found = re.findall(r"\blifelong ([^>|#\n]+)", text)
    assert found or "LIFELONG_KB=" in text
    for line in found:
        command, words = program, shlex.split(line)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
        command.make_context("lifelong", words)


def test_the_ten_recipes_and_the_views_give_as_many_rows_on_postgresql(sample, postgres_server):
    recipes = [code for language, code in blocks(ROOT / "docs/schema.md") if language == "sql"]
    assert len(recipes) == 10
    server = lifelong.KnowledgeBase(postgres_server())
    server.ingest(*(ROOT / "data").glob("*.csv"))
    for recipe in recipes:
        assert len(server.sql(recipe)) == len(sample.sql(recipe)), recipe
    for view in re.findall(r"(?m)^### (\w+)", (ROOT / "docs/schema.md").read_text("utf-8")):
        rows = f"SELECT * FROM {view}"
        assert len(server.sql(rows)) == len(sample.sql(rows)), view
