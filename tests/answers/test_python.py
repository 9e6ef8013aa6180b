import inspect
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import lifelong
from tests.answers import shop

FRAME = pd.DataFrame(shop.rows("kettle"))
TEXTS = list(FRAME["text"])
PLANTED = {frozenset(shop.SUBJECTS[s].split()) for s in ("delivery", "price", "support", "kettle")}


def test_importing_the_package_loads_nothing_else():
    script = "import sys, lifelong; sys.exit(bool({'numpy', 'sqlalchemy'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_public_names_resolve_and_every_method_is_documented():
    assert "KnowledgeBase" in dir(lifelong)
    assert not hasattr(lifelong, "Nonsense")
    assert all(getattr(lifelong, name) for name in lifelong.__all__)
    methods = filter(inspect.isfunction, vars(lifelong.KnowledgeBase).values())
    assert [method.__name__ for method in methods if not method.__doc__] == []


def test_texts_and_frames_go_in_and_records_make_frames(tmp_path):
    kb = lifelong.KnowledgeBase(tmp_path / "kb.db")
    kb.ingest(TEXTS, domain="texts", topics=4)
    kb.ingest(FRAME, domain="frame", topics=4)
    assert [topic.rating for topic in kb.topics("texts")] == [None] * 4
    assert pd.DataFrame(kb.topics("frame"))["rating"].min() < 2


@pytest.mark.parametrize(
    "given", [TEXTS, FRAME["text"], np.array(TEXTS), [t.lower()[:-1].split() for t in TEXTS]]
)
def test_the_estimator_recovers_planted_topics(given):
    model = lifelong.TopicModel(4)
    mixtures = model.fit_transform(given)
    best = model.vocabulary_[np.argsort(-model.components_)[:, :6]]
    assert set(map(frozenset, best)) == set(map(frozenset, model.top_words(6))) == PLANTED
    assert mixtures.shape == (len(TEXTS), 4)
    assert mixtures.sum(axis=1) == pytest.approx(1)
    assert (pickle.loads(pickle.dumps(model)).transform(given) == mixtures).all()
    assert (clone(model).fit(given).components_ == model.components_).all()


@pytest.mark.parametrize("first", [[], [CountVectorizer()]])
def test_the_estimator_works_in_a_pipeline_with_no_database(first, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pipeline = make_pipeline(*first, lifelong.TopicModel(4), LogisticRegression())
    assert cross_val_score(pipeline, TEXTS, FRAME["rating"] < 3, cv=2).min() > 0.95
    assert not list(tmp_path.iterdir())


def test_components_keep_a_matrixs_unused_columns():
    counts = np.pad(CountVectorizer().fit_transform(TEXTS).toarray(), ((0, 0), (2, 0)))
    model = lifelong.TopicModel(4).set_output(transform="pandas").fit(counts)
    assert model.components_.shape == (4, counts.shape[1])
    assert not model.components_[:, :2].any()
    assert list(model.transform(counts)) == [f"topicmodel{row}" for row in range(4)]
    assert len(model.ldavis().topic_coordinates) == 4


def test_the_estimator_learns_from_prior_categories():
    priors = {name: [row["text"] for row in shop.rows(name)] for name in ("fan", "iron", "blender")}
    model = lifelong.TopicModel(4, priors=priors).fit(TEXTS[:30])
    assert model.priors_
    assert set(model.priors_) <= set(priors)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("one text", "not one string"),
        (["too", "little"], "too little text"),
        (np.full((9, 9), 0.5), "whole word counts"),
        (-np.ones((9, 9)), "Negative"),
    ],
)
def test_the_estimator_refuses_bad_input(given, message):
    with pytest.raises(NotFittedError):
        lifelong.TopicModel().transform(given)
    with pytest.raises(ValueError, match=message):
        lifelong.TopicModel().fit(given)
