import csv
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifelong
from pipelines.outputs import file_name, writing
from tests.answers import shop
from tests.answers.shop import topic_about

TEXTS = ["The spout leaks.", "", "Zebras!", "The courier lost my parcel.", "The spout leaks."]


def test_assign_gives_one_row_for_each_row(kb, ask, tmp_path):
    leak, delivery = (topic_about(kb, "kettle", subject).id for subject in ("kettle", "delivery"))
    path = shop.write(tmp_path / "new.csv", ({"text": text, "rating": 3} for text in TEXTS))
    tagged = ask("assign", "kettle", path)
    assert [(row["row"], row["topic"]) for row in tagged] == list(
        enumerate([leak, None, None, delivery, leak])
    )
    assert 0.5 < tagged[0]["weight"] == tagged[4]["weight"] <= 1
    assert ask("assign", "kettle", path) == tagged
    assert kb.assign("kettle", TEXTS[3:4])[0].weight == tagged[3]["weight"]


def test_assign_takes_texts_and_frames(own_kb):
    from_frame = own_kb.assign("kettle", pd.DataFrame({"body": TEXTS}), text_column="body")
    assert from_frame == own_kb.assign("kettle", TEXTS)
    assert own_kb.assign("kettle", []) == []
    assert [row.topic for row in own_kb.assign("kettle", ["", "Zebras"])] == [None, None]


def test_assign_reads_a_file_as_the_config_says(own_kb, ask, tmp_path):
    path = shop.write(tmp_path / "new.csv", [{"text": TEXTS[0], "reply": TEXTS[3]}])
    (tmp_path / "lifelong.toml").write_text('[domains.kettle]\ntext_column = "reply"')
    assert ask("assign", "kettle", path)[0]["text"] == TEXTS[3]
    assert ask("assign", "kettle", path, "--text-column", "text")[0]["text"] == TEXTS[0]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "report.html"
    path.write_text("old")
    with pytest.raises(UnicodeError), writing(path, "ascii") as stream:
        stream.write("电池")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def table(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_csv_export_agrees_with_the_listings(kb, cli, tmp_path):
    cli("export", "kettle", "--format", "csv", "--out", "out")
    topics, reviews, links = (
        table(tmp_path / "out/kettle" / f"{name}.csv") for name in ("topics", "reviews", "links")
    )
    assert [review["id"] for review in reviews] == [row["id"] for row in shop.rows("kettle")]
    for row, topic in zip(topics, kb.topics("kettle"), strict=True):
        assert (int(row["id"]), row["label"]) == (topic.id, topic.label)
        assert sum(row["id"] in review["mentions"].split() for review in reviews) == topic.reviews
    assert sum(link["accepted"] == "True" for link in links) == len(kb.links(domain="kettle"))


def test_ltm_export_is_consistent_and_can_be_ingested(kb, tmp_path):
    files = {path.suffix: path for path in kb.export("kettle", out=tmp_path, format="ltm")}
    lines = {suffix: path.read_text("utf-8").splitlines() for suffix, path in files.items()}
    vocabulary = [line.split(":", 1)[1] for line in lines[".vocab"]]
    ids = dict(line.split("=") for line in lines[".param"])["topic_ids"].split()
    best = [vocabulary[w] for w in np.loadtxt(files[".twdist"]).argmax(axis=1)]
    assert dict(zip(map(int, ids), best, strict=True)) == {
        topic.id: topic.words[0] for topic in kb.topics("kettle")
    }
    assert lines[".twords"][1].split("\t") == best
    assert np.loadtxt(files[".dtopicdist"]).sum(axis=1) == pytest.approx(1, abs=1e-4)
    for document, assigned in zip(lines[".docs"], lines[".tassign"], strict=True):
        assert [token.split(":")[0] for token in assigned.split()] == document.split()
    (outcome,) = lifelong.KnowledgeBase(tmp_path / "other.db").ingest(tmp_path / "kettle")
    assert outcome.rows == len(lines[".docs"])


def test_the_benchmarks_scorer_reads_the_ltm_export(shared, cli):
    small = shared / "bench/en/small"
    cli("ingest", *small.iterdir(), "--model", "lda", "--topics", 15, "--sweeps", 20)
    cli("export", "--format", "ltm", "--out", "models")
    scorer = [sys.executable, shared / "tools/score_topics.py", small.parent, "small", "models"]
    assert "gain" in subprocess.run(scorer, capture_output=True, text=True, check=True).stdout


def test_vectors_go_out_to_gensim_and_come_back(own_kb, tmp_path):
    from gensim.models import KeyedVectors

    before = own_kb.similar("courier")
    (path,) = own_kb.export(out=tmp_path, format="word2vec")
    word, similarity = KeyedVectors.load_word2vec_format(path).most_similar("courier")[0]
    assert (word, similarity) == (before[0].word, pytest.approx(before[0].similarity, abs=1e-5))
    own_kb.import_vectors(path)
    assert own_kb.similar("courier")[0].word == word
    (path,) = own_kb.export("kettle", out=tmp_path, format="word2vec")
    assert "smoke" not in KeyedVectors.load_word2vec_format(path)


def test_a_bad_export_writes_nothing_and_says_why(own_kb, cli, tmp_path):
    assert "did you mean" in cli("export", "kettle", "fann", "--out", "out", status=1).output
    assert not (tmp_path / "out").exists()
    assert "cannot write" in cli("export", "--out", "copy.db", status=1).output
    assert "knowledge base itself" in cli("report", "--out", "copy.db", status=1).output
    assert own_kb.check() == []


@settings(derandomize=True, deadline=None)
@given(st.sets(st.text("./\\%2E~ :\x1b电a", min_size=1, max_size=120), min_size=2))
def test_file_names_stay_inside_the_folder_and_apart(names):
    safe = set(map(file_name, names))
    assert len(safe) == len(names)
    for name in safe:
        assert not set(name) & set("/\\:\x1b")
        assert not name.startswith(".")
        assert len(name.encode()) + len(".dtopicdist") <= 255


def test_ldavis_shows_the_ids_of_the_commands_even_after_some_retire(own_kb):
    for count in (2, 4):
        own_kb.relearn("kettle", topics=count)
    topics = own_kb.topics("kettle")
    assert [topic.id for topic in topics] != [1, 2, 3, 4]
    data = own_kb.ldavis("kettle")
    places = json.loads(data.to_json())["mdsDat"]["topics"]
    for topic in topics:
        assert data.sorted_terms(topic.id)["Term"].iloc[0] == topic.words[0]
        assert places[topic.id - 1] == topic.id
