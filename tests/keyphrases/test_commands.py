import json
import logging
import subprocess
import sys
from pathlib import Path

import pytest

from kb.database import KnowledgeBase
from kb.keyphrases import keyphrase_models
from kb.queries.sql import sql
from pipelines.keyphrases.predict import predict_keyphrases
from pipelines.keyphrases.train import train_keyphrases
from tests.keyphrases.support import CHINESE, TINY, TINY_OPTIONS, planted, write_table

PHONES = Path(__file__).parents[2] / "data/phone.csv"


def chinese(path, count, seed=0):
    return write_table(path, *planted(count, seed, CHINESE, space=""))


def train(cli, file, *more, **how):
    return cli("keyphrases", "train", file, "--tags-column", "tags", *TINY_OPTIONS, *more, **how)


def interrupt(kb, file, after, **options):
    """Train until an epoch has been reported, and press Ctrl-C."""

    def stop(record):
        if record.getMessage().startswith(f"Epoch {after}:"):
            raise KeyboardInterrupt

    log = logging.getLogger("lifelong")
    log.setLevel(logging.INFO)
    log.addFilter(stop)
    try:
        with pytest.raises(KeyboardInterrupt):
            train_keyphrases(kb, file, tags_column="tags", **TINY | options)
    finally:
        log.removeFilter(stop)


def test_from_training_to_stored_tags(cli, any_kb, tmp_path):
    [model] = json.loads(
        train(cli, chinese(tmp_path / "a.csv", 100), "--name", "评", "--json").stdout
    )
    assert (model["name"], model["rows"], model["phrases"], model["language"]) == (
        "评",
        100,
        3,
        "zh",
    )
    cli("kb", "check")

    held_out = chinese(tmp_path / "b.csv", 30, seed=1)
    scores = json.loads(
        cli("keyphrases", "evaluate", held_out, "--tags-column", "tags", "--json").stdout
    )
    assert scores["map"] == scores["absent"]["map"] > 90
    assert scores["present"]["f1@1"] is None
    assert "absent" in cli("keyphrases", "evaluate", held_out, "--tags-column", "tags").stdout

    Path("new.csv").write_text("id,text\nx1,快遞第二天送貨\nx2,\nx3,待机掉电\n", "utf-8")
    tagged = json.loads(cli("keyphrases", "predict", "new.csv", "--top", 2, "--json").stdout)
    assert [(r["row"], r["id"], r["tags"], len(r["scores"])) for r in tagged] == [
        (0, "x1", ["物流速度"], 2),
        (1, "x2", [], 0),
        (2, "x3", ["电池续航"], 2),
    ]

    cli("ingest", PHONES, "--model", "lda", "--sweeps", 5)
    cli("keyphrases", "predict", "--domain", "phone")
    tagged = json.loads(cli("keyphrases", "predict", "phone", "--json").stdout)
    stored = sql(any_kb, "SELECT phrase FROM review_tags ORDER BY review, rank")
    assert [row["phrase"] for row in stored] == [tag for review in tagged for tag in review["tags"]]
    tags_of = {review["id"]: review["tags"] for review in tagged}
    shown = json.loads(cli("kb", "reviews", "phone", 1, "--json").stdout)
    assert any(review["tags"] for review in shown)
    assert all(review["tags"] == tags_of[review["id"]] for review in shown)
    cli("report", "--out", "report.html")
    assert "物流速度" in Path("report.html").read_text("utf-8")

    cli("keyphrases", "forget", "评")
    assert sql(any_kb, "SELECT * FROM review_tags") == keyphrase_models(any_kb) == []


def test_an_interrupted_training_goes_on_and_gives_the_same_model(cli, any_kb, tmp_path):
    file, texts = chinese(tmp_path / "a.csv", 30), ["快递第二天送货", "亮度刺眼"]
    interrupt(any_kb, file, after=2)
    assert [(m.trained, m.resumable) for m in keyphrase_models(any_kb)] == [(None, True)]
    assert "not fully trained" in cli("keyphrases", "predict", file, status=1).stderr
    assert "Resuming default after epoch 2" in train(cli, file).stderr
    assert not keyphrase_models(any_kb)[0].resumable
    train(cli, file, "--name", "whole")
    resumed, whole = (predict_keyphrases(any_kb, texts, name=n) for n in ("default", "whole"))
    assert resumed == whole
    assert "--name: default, whole" in cli("keyphrases", "predict", file, status=1).stderr


def test_a_model_stays_usable_while_it_is_trained_again_and_other_data_starts_afresh(tmp_path):
    kb, file = KnowledgeBase(tmp_path / "a.db"), chinese(tmp_path / "a.csv", 30)
    train_keyphrases(kb, file, tags_column="tags", **TINY | {"epochs": 1})
    before = predict_keyphrases(kb, ["亮度刺眼"])
    interrupt(kb, file, after=1, seed=1)
    assert predict_keyphrases(kb, ["亮度刺眼"]) == before
    other = chinese(tmp_path / "b.csv", 30, seed=1)
    assert (
        train_keyphrases(kb, other, tags_column="tags", **TINY | {"epochs": 1, "seed": 1}).resumed
        == 0
    )


def test_stored_vectors_are_used_unless_declined(cli, tmp_path):
    file = chinese(tmp_path / "a.csv", 30)
    train(cli, file, "--epochs", 1)
    Path("words.vec").write_text("3 2\n掉电 1 0\n亮度 0 1\n充电 1 1\n", "utf-8")
    cli("kb", "vectors", "--import", "words.vec")
    assert "vectors of 3 words" in train(cli, file, "--epochs", 1).stderr
    assert "vectors" not in train(cli, file, "--epochs", 1, "--no-vectors").stderr


def test_plain_takg_from_paired_files_and_a_table_from_a_pipe(cli, tmp_path):
    texts, tags = planted(100)
    Path("src.txt").write_text("\n".join(texts))
    Path("trg.txt").write_text("\n".join(map(";".join, tags)))
    plain = ("--no-retrieval", "--no-copy", "--topics", 0)
    cli("keyphrases", "train", "src.txt", "--targets", "trg.txt", *TINY_OPTIONS, *plain)
    table = write_table(tmp_path / "b.csv", *planted(20, seed=1)).read_text()
    result = cli("keyphrases", "evaluate", "-", "--tags-column", "tags", "--json", stdin=table)
    assert json.loads(result.stdout)["map"] > 80
    assert "Battery Life*" in cli("keyphrases", "predict", "src.txt").stdout


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("train a.csv", 2, "either --tags-column or --targets"),
        ("train a.csv --tags-column tags --topics 1", 2, "topics must be"),
        ("train a.csv --tags-column tags", 1, "a.csv: training needs 20 distinct posts"),
        ("train a.csv --tags-column labels", 1, "a.csv: "),
        ("train a.csv --tags-column tags --text-column tags", 1, "both the text and the tags"),
        ("train a.csv --targets none.txt", 1, "none.txt: "),
        ("predict", 2, "either a FILE or --domain"),
        ("predict a.csv", 1, "no keyphrase model is stored"),
        ("evaluate a.csv --tags-column tags --name m", 1, "no keyphrase model is stored"),
    ],
)
def test_refusals_name_the_cause_and_store_nothing(cli, tmp_path, words, status, message):
    chinese(tmp_path / "a.csv", 10)
    assert message in cli("keyphrases", *words.split(), status=status).stderr
    assert not Path("lifelong.db").exists()


def test_without_the_extra_the_commands_say_how_to_install_it(tmp_path):
    program = (
        "import sys; sys.modules.update(torch=None, safetensors=None, snowballstemmer=None);"
        "import pipelines.api, pipelines.cli.main as cli; cli.main()"
    )
    words = ["keyphrases", "train", "a.csv", "--tags-column", "tags"]
    done = subprocess.run(
        [sys.executable, "-c", program, *words], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 1
    assert done.stderr.decode().startswith("Error: keyphrases needs the neural extra")
