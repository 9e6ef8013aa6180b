"""The neural learners through the commands and the knowledge base."""

import json
import subprocess
import sys
from functools import partial

import pytest

from kb.database import KnowledgeBase
from lifelong.learners.neural import atm
from lifelong.settings import NEURAL_MODELS, Settings
from pipelines import estimator
from tests.storage.support import SUBJECTS, USUAL, contents, reviews, save, save_domains

QUICK = ("--topics", 3, "--sweeps", 15)


def listed(cli, *arguments):
    return json.loads(cli(*arguments, "--json").stdout)


@pytest.mark.parametrize("model", NEURAL_MODELS)
def test_every_command_takes_a_neural_domain(model, cli, tmp_path, sentence_model):
    phone, tablet = save_domains(tmp_path, ["phone", "tablet"])
    cli("ingest", phone, "--model", model, "--sentence-model", sentence_model, *QUICK)
    subjects = {
        topic["id"]: next(name for name in USUAL if topic["words"][0] in SUBJECTS[name].split())
        for topic in listed(cli, "kb", "topics", "phone")
    }
    assert sorted(subjects.values()) == sorted(USUAL)

    texts = ["the charger and its cable", "pixel glare", "nothing known"]
    unseen = save(tmp_path / "unseen.csv", [(n, text, 5) for n, text in enumerate(texts)])
    found = [subjects.get(row["topic"]) for row in listed(cli, "assign", "phone", unseen)]
    assert found == ["battery", "screen", None]

    assert listed(cli, "evaluate", "phone")[0]["gain"] > 0.5
    assert listed(cli, "compare", "--models", model)[0]["diversity"] > 0.5
    assert listed(cli, "ingest", tablet)[0]["priors"] == ["phone"]
    cli("report", "--out", "report.html")
    cli("export", "phone", "--format", "ltm", "--out", "models")
    cli("kb", "check")


def test_a_nightly_run_encodes_only_new_text(cli, any_kb, tmp_path, sentence_model, encoded_texts):
    (tmp_path / "lifelong.toml").write_text(
        f"model = 'ecntm'\nsentence_model = '{sentence_model}'\ntopics = 3\nsweeps = 15\n"
    )
    encoded, ids = [], set()
    for count in (60, 65, 70):
        save(tmp_path / "inbox" / "phone.csv", reviews(count), age=3600 - count)
        cli("run", "inbox")
        encoded.append(len(encoded_texts))
        ids |= {topic["id"] for topic in listed(cli, "kb", "topics", "phone")}
    cli("relearn")
    assert [*encoded, len(encoded_texts)] == [120, 130, 140, 140]
    assert len(ids) == 3
    cli("kb", "forget", "phone")
    assert contents(any_kb)["sentence_embedding"] == []


def test_jobs_and_the_device_change_nothing(cli, tmp_path, sentence_model):
    sources = save_domains(tmp_path, ["phone", "tablet"])
    options = ("--model", "ecntm", "--sentence-model", sentence_model, *QUICK)
    for jobs in (1, 2):
        cli("ingest", *sources, *options, "--jobs", jobs, "--kb", f"{jobs}.db")
    stored = contents(KnowledgeBase("1.db"))
    assert stored == contents(KnowledgeBase("2.db"))
    cli("ingest", *sources, *options, "--device", "cpu", "--kb", "1.db")
    assert stored == contents(KnowledgeBase("1.db"))


@pytest.mark.parametrize("model", NEURAL_MODELS)
def test_twenty_reviews_are_enough_for_two_topics(model, cli, tmp_path, sentence_model):
    source = save(tmp_path / "phone.csv", reviews(20))
    cli("ingest", source, "--model", model, "--sentence-model", sentence_model, "--topics", 2)
    assert len(listed(cli, "kb", "topics", "phone")) == 2


def test_a_diverged_model_is_never_stored(cli, tmp_path, monkeypatch):
    (source,) = save_domains(tmp_path, ["phone"])
    cli("ingest", source)
    before = listed(cli, "kb", "topics", "phone")
    monkeypatch.setattr(atm, "_CRITIC_RATE", 1e30)
    assert "diverged" in cli("ingest", source, "--model", "atm", status=1).output
    assert listed(cli, "kb", "topics", "phone") == before


def test_a_folder_without_a_sentence_model_is_named(cli, tmp_path):
    (source,) = save_domains(tmp_path, ["phone"])
    (tmp_path / "hollow").mkdir()
    refusal = cli("ingest", source, "--model", "ecntm", "--sentence-model", "hollow", status=1)
    assert f"cannot load the sentence model {tmp_path / 'hollow'}" in refusal.output


def test_without_the_extra_the_core_works_and_says_how_to_install_it(cli, tmp_path):
    (source,) = save_domains(tmp_path, ["phone"])
    cli("ingest", source, "--model", "ntm", *QUICK)
    without = "import sys; sys.modules['torch'] = None; from pipelines.cli.main import main; main()"

    def run(*arguments):
        command = [sys.executable, "-c", without, *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    assert run("assign", "phone", source).returncode == 0
    assert run("ingest", source, "--domain", "tablet").returncode == 0
    for refused in (run("relearn", "phone"), run("compare", "--models", "atm")):
        assert refused.returncode == 1
        assert 'pip install ".[neural]"' in refused.stderr
        assert "Traceback" not in refused.stderr


def test_the_estimator_embeds_texts_and_does_without_for_word_lists(
    sentence_model, encoded_texts, monkeypatch
):
    monkeypatch.setattr(estimator, "Settings", partial(Settings, sentence_model=sentence_model))
    texts = [text for _, text, _ in reviews(60)]
    model = estimator.TopicModel(3, model="ecntm", sweeps=15, priors={"other": texts[:30]})
    weights = model.fit(texts).transform(["charger cable", "pixel glare", "plug socket"])
    battery, screen, battery_again = weights.argmax(axis=1)
    assert battery == battery_again != screen
    model.set_params(priors=None).fit([text.split() for text in texts])
    assert len(encoded_texts) == 120 + 3
