"""The three learners as pure functions, on text with planted subjects."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch

from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from lifelong.knowledge.records import Knowledge, PriorDomain
from lifelong.learners.inference import infer
from lifelong.learners.learn import draft, learn
from lifelong.learners.neural import atm, fitting, ntm, training
from lifelong.learners.neural.runtime import weights_from_bytes
from lifelong.learners.task import Task
from lifelong.metrics.agreement import nmi
from lifelong.settings import NEURAL_MODELS, Settings

SUBJECTS, WORDS = 4, 10


def planted(documents=200, length=6, seed=0, words=WORDS):
    """Document d is about subject d % 4, whose words are named after it."""
    random = np.random.default_rng(seed)
    return Corpus.of(
        [f"{row % SUBJECTS}:{word}" for word in random.integers(words, size=length)]
        for row in range(documents)
    )


def task(model, corpus=None, **options):
    settings = Settings(model, SUBJECTS, **{"sentence_model": "none", "sweeps": 20} | options)
    return Task(planted() if corpus is None else corpus, settings)


def agreement(result):
    """Between each word's likeliest topic and its subject."""
    topics = result.topics
    return nmi(topics.topic_word.argmax(axis=0), [word[0] for word in topics.vocabulary])


def started_from(monkeypatch, members):
    monkeypatch.setattr(fitting, "first_members", lambda task, *_: members(len(task.corpus)))


@pytest.mark.parametrize(
    ("model", "options"),
    [
        *(("ntm", {"construction": name}) for name in ("gsm", "gsb", "rsb")),
        *(("ecntm", {"decoder": name}) for name in ("mixture", "gaussian", "free")),
        ("atm", {}),
    ],
)
def test_training_finds_the_subjects_from_a_start_that_barely_knows_them(
    model, options, monkeypatch
):
    random = np.random.default_rng(0)
    hinted = np.where(random.random(200) < 0.2, np.arange(200) % 4, random.integers(4, size=200))
    started_from(monkeypatch, lambda count: hinted)
    result = learn(task(model, sweeps=250, **options))
    own = np.array([word[0] for word in result.topics.vocabulary]) == np.c_[list("0123")]
    assert (result.topics.topic_word * own).sum(axis=1).min() > 0.8  # it starts near 0.4
    assert result.sweeps == 250
    np.testing.assert_allclose(result.topics.topic_word.sum(axis=1), 1, rtol=1e-4)


@pytest.mark.parametrize("target", [0.7, 0.85])
def test_sparsity_reaches_its_target(target):
    state = learn(Task(planted(words=40), Settings("ntm", 12, sparsity=target))).topics.state
    deviations = weights_from_bytes(state["gsm"].tobytes())["deviations"]
    assert (deviations.abs() < 1e-3).float().mean().item() == pytest.approx(target, abs=0.03)


def test_threads_and_the_global_seed_change_nothing():
    tasks = [task(model) for model in NEURAL_MODELS]
    before = torch.get_rng_state()
    alone = [learn(each).topics.topic_word for each in tasks]
    assert torch.equal(torch.get_rng_state(), before)
    with ThreadPoolExecutor(3) as pool:
        for first, again in zip(alone, pool.map(learn, tasks), strict=True):
            np.testing.assert_array_equal(first, again.topics.topic_word)
    assert not np.array_equal(alone[0], learn(task("ntm", seed=1)).topics.topic_word)


def test_validation_stops_training_early_and_progress_only_rises():
    shares = []
    result = learn(task("ntm", planted(1200), sweeps=None), shares.append)
    assert agreement(result) > 0.99
    assert 150 <= len(shares) < 400  # all rounds would be 825 steps
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("model", NEURAL_MODELS)
def test_prior_domains_place_words_that_the_own_text_cannot(model):
    scarce, ample = planted(100, 2, words=40), [planted(800, 6, seed, 40) for seed in (1, 2)]
    priors = tuple(
        PriorDomain(f"prior{n}", 0.3, each, draft(each, Settings(topics=SUBJECTS)))
        for n, each in enumerate(ample)
    )
    taught = replace(task(model, scarce, sweeps=60), knowledge=Knowledge(priors))
    result = learn(taught)
    alone = learn(replace(taught, settings=replace(taught.settings, transfer=False)))
    assert agreement(result) > 0.9 > 0.7 > agreement(alone)
    assert (result.priors, alone.priors) == (("prior0", "prior1"), ())
    assert {match.topic for match in result.matches} == set(range(SUBJECTS))
    must = [link.words for link in result.links if link.kind == "must"]
    assert must
    assert all(first[0] == second[0] for first, second in must)


def doc_topic(model, corpus, **settings):
    return infer(learn(task(model, corpus, **settings)).topics, corpus)


def test_only_ecntm_reads_embeddings():
    plain = planted()
    embedded = replace(plain, embeddings=np.random.default_rng(0).normal(size=(200, 8)))
    np.testing.assert_array_equal(*(doc_topic("ntm", corpus) for corpus in (plain, embedded)))


def test_embeddings_tell_apart_what_words_cannot():
    random = np.random.default_rng(0)
    corpus = Corpus.of(
        ["good", "fine", *([f"{row % 4}:word"] if row < 80 else [])] for row in range(200)
    )
    meanings = np.eye(4, 16)[np.arange(200) % 4] + random.normal(0, 0.1, (200, 16))
    corpus, labels = replace(corpus, embeddings=meanings), [str(row % 4) for row in range(200)]
    found = [
        nmi(doc_topic("ecntm", corpus, sentence_model=name).argmax(axis=1), labels)
        for name in ("any", "none")
    ]
    assert found[0] > 0.95 > 0.6 > found[1]


@pytest.mark.parametrize("model", NEURAL_MODELS)
def test_a_grown_domain_goes_on_from_its_weights(model):
    first = learn(task(model))
    grown = planted(240, words=WORDS + 1)
    grown = grown.onto(grown.vocabulary[::-1])
    again = replace(task(model, grown, sweeps=1), previous=first.topics, known_documents=200)
    result = learn(again)
    assert result.continues == {row: row for row in range(SUBJECTS)}
    part, name = {"ntm": ("gsm", "first"), "atm": ("critic", "first")}.get(
        model, ("encoder", "words")
    )
    old, new = (
        weights_from_bytes(fit.topics.state[part].tobytes())[f"{name}.weight"]
        for fit in (first, result)
    )
    ids = torch.as_tensor(grown.ids_of(first.topics.vocabulary)).long()
    assert np.corrcoef(old.flatten(), new[ids].flatten())[0, 1] > 0.95


def test_a_document_without_words_gets_no_topic():
    corpus = planted()
    corpus = corpus.keep_tokens(corpus.token_documents != 3)
    corpus = replace(corpus, embeddings=np.random.default_rng(0).normal(size=(200, 8)))
    for model in NEURAL_MODELS:
        sums = doc_topic(model, corpus, sentence_model="any").sum(axis=1)
        np.testing.assert_allclose(sums, np.arange(200) != 3, atol=1e-5)


def test_divergence_is_an_error(monkeypatch):
    monkeypatch.setattr(atm, "_CRITIC_RATE", 1e30)
    with pytest.raises(LifelongError, match="diverged"):
        learn(task("atm"))


def test_collapse_is_an_error(monkeypatch):
    def flatten(optimiser, loss):
        training.descend(optimiser, loss)
        optimiser.param_groups[1]["params"][0].data.zero_()

    monkeypatch.setattr(ntm, "descend", flatten)
    with pytest.raises(LifelongError, match="collapsed"):
        learn(task("ntm"))
