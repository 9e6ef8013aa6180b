import csv
import io
import json
import os
from datetime import datetime
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from pipelines.cli.listing import Listing
from pipelines.records import to_json, write_csv
from pipelines.wording import plain
from tests.storage.support import reviews, save, start


def test_chinese_lines_up(capsys):
    records = [{"name": "手机 phone", "count": 5}, {"name": "tv", "count": 1200}]
    Listing().show(records)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 3
    assert len(set(map(cell_len, lines))) == 1


def test_a_long_table_is_cut_and_says_so_but_json_is_whole(capsys):
    records = [{"n": n, "when": datetime(2024, 6, 1), "gap": float("nan")} for n in range(150)]
    Listing().show(records)
    assert "50 more" in capsys.readouterr().err
    Listing("json").show(records)
    last = json.loads(capsys.readouterr().out)[149]
    assert last == {"n": 149, "when": "2024-06-01T00:00:00", "gap": None}


def test_a_hostile_name_stays_text(cli, tmp_path):
    name = "=1+1 [red]:smile:\x1b]0;title\x07\x9b2J"
    source = save(tmp_path / "phone.csv", reviews(40))
    printed = cli("ingest", source, "--domain", name).output + cli("kb", "runs").output
    as_json, as_csv = (cli("kb", "runs", form).stdout for form in ("--json", "--csv"))

    assert r"=1+1 [red]:smile:\x1b]0;title\x07\x9b2J" in printed
    assert not set(printed + as_json + as_csv) & set("\x1b\x07\x9b")
    assert json.loads(as_json)[0]["domain"] == name
    assert next(csv.DictReader(io.StringIO(as_csv)))["domain"].startswith("'=1+1")


@settings(derandomize=True, max_examples=200)
@given(st.text('=+-@ \t\r\n",;a手\x1b\x85\u202e'))
def test_any_text_is_one_harmless_cell_or_line(text):
    stream = io.StringIO(newline="")
    write_csv(stream, ["text", "number"], [(text, -1.5)])
    stream.seek(0)
    _, (cell, number) = csv.reader(stream)

    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert number == "-1.5"
    assert plain(text).isprintable()
    assert json.loads(to_json([text])) == [text]


def test_an_argument_of_undecodable_bytes_gets_one_line(cli, tmp_path):
    cli("ingest", save(tmp_path / "phone.csv", reviews(40)))
    assert "not valid UTF-8" in cli("kb", "runs", "\udcff", status=1).stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("form", [(), ("--csv",), ("--json",)])
def test_a_buffered_listing_arrives_whole_or_fails_in_one_line(cli, tmp_path, form):
    cli("ingest", save(tmp_path / "phone.csv", reviews(40)))
    words = ["kb", "topics", "phone", *form]
    buffered = partial(start, *words, text=False, env=os.environ | {"PYTHONUNBUFFERED": ""})

    assert buffered().communicate()[0] == cli(*words).stdout_bytes

    with Path("/dev/full").open("wb") as full:
        refused = buffered(stdout=full)
    _, complaint = refused.communicate()
    assert refused.returncode == 1
    assert complaint.splitlines() == [b"Error: [Errno 28] No space left on device"]

    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as unread:
        assert buffered(stdout=unread).communicate()[1] == b""
