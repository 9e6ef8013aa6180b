import json
import random
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch

from lifelong.errors import LifelongError
from lifelong.keyphrases.embeddings import first_embeddings
from lifelong.keyphrases.lesson import Lesson
from lifelong.keyphrases.packing import pack, unpack
from lifelong.keyphrases.posts import written
from lifelong.keyphrases.settings import KeyphraseSettings
from lifelong.keyphrases.tagger import Tagger
from lifelong.keyphrases.training import Training
from lifelong.knowledge.records import WordVectors
from tests.keyphrases.support import FILLERS, TINY, planted

CPU = torch.device("cpu")


def lesson_of(texts, tags, **settings):
    return Lesson.of(texts, tags, "en", KeyphraseSettings(**TINY | settings))


def started(lesson):
    training = Training(lesson, CPU)
    training.start()
    return training


def fitted(lesson):
    training = started(lesson)
    list(training.run())
    return Tagger.of(lesson, training.network)


@pytest.fixture(scope="module")
def tagger():
    return fitted(lesson_of(*planted(200)))


def test_the_default_gives_the_planted_tags_as_they_were_spelled(tagger):
    texts, tags = planted(150, seed=1)
    given = [{tag.phrase for tag in tagger.tags(ranking)} for ranking in tagger.rank(texts)]
    assert sum(some == set(true) for some, true in zip(given, tags, strict=True)) >= 135


def test_the_generator_alone_gives_phrases_absent_from_the_post(tagger):
    texts, tags = planted(60, seed=1)
    rankings = replace(tagger, memory=None, ranker=None).rank(texts)
    assert sum(best.phrase in true for (best, *_), true in zip(rankings, tags, strict=True)) >= 54


def test_a_word_that_was_never_seen_is_copied():
    draw = random.Random(0)
    names = ["".join(draw.choices("bcdfghjklmnpqrtvwxz", k=6)) for _ in range(320)]
    texts = [
        " ".join([*draw.sample(FILLERS, draw.randint(1, 4)), "brand", n, "shop"]) for n in names
    ]
    model = fitted(lesson_of(texts[:300], [[name] for name in names[:300]]))
    assert [ranking[0].phrase for ranking in model.rank(texts[300:])] == names[300:]


def test_a_ranking_does_not_depend_on_the_other_texts(tagger):
    texts = [*planted(140, seed=2)[0], "", "?!", "qwzx"]
    together = list(tagger.rank(texts))
    assert together[-3:] == [[], [], []]
    for text, ranking in list(zip(texts, together, strict=True))[::10]:
        assert dict(next(tagger.rank([text]))) == pytest.approx(dict(ranking), abs=2e-4)
        assert [best.score for best in ranking] == sorted(dict(ranking).values(), reverse=True)


def test_a_model_survives_json_and_safetensors(tagger):
    description, weights = pack(tagger)
    description = json.loads(json.dumps(description))
    texts = planted(10, seed=3)[0]
    assert list(unpack(description, weights, CPU).rank(texts)) == list(tagger.rank(texts))
    with pytest.raises(LifelongError, match="newer release"):
        unpack(description | {"format": 2}, weights, CPU)


def test_the_topic_model_is_frozen_for_one_epoch_and_then_learns_with_the_generator():
    training = started(lesson_of(*planted(40)))
    encoder, epochs = training.network.topic_model.first.weight, training.run()
    before = encoder.clone()
    next(epochs)
    assert torch.equal(encoder, before)
    next(epochs)
    assert not torch.equal(encoder, before)


@pytest.mark.parametrize("done", [1, 2])
def test_a_resumed_training_ends_where_a_whole_one_does(done):
    lesson = lesson_of(*planted(30), epochs=3)
    whole, resumed = started(lesson), Training(lesson, CPU)
    epochs = whole.run()
    list(islice(epochs, done))
    resumed.resume(whole.checkpoint())
    assert list(resumed.run()) == list(epochs)
    assert resumed.checkpoint() == whole.checkpoint()


def test_words_with_like_vectors_start_near_each_other():
    lesson = lesson_of(*planted(100))
    matrix = np.random.default_rng(0).normal(size=(12, 30)).astype(np.float32)
    matrix[1] = matrix[0]
    vectors = WordVectors(("pixel", "linker", *FILLERS, "dim", "absent"), matrix)
    rows = [lesson.vocabulary.index[word] for word in ("pixels", "linker")]
    plain, none = first_embeddings(lesson, lambda _: None, np.random.default_rng(0))
    helped, found = first_embeddings(lesson, lambda _: vectors, np.random.default_rng(0))
    assert (none, found) == (0, 11)
    assert np.dot(*helped[rows]) > np.dot(*plain[rows]) + 0.3


def test_a_repeated_post_is_never_on_both_sides_of_the_split():
    texts, tags = planted(40)
    lesson = lesson_of(texts + [text.upper() for text in texts], tags * 2)
    taught, held = ({post.words for post in part} for part in (lesson.posts, lesson.tuning))
    assert (len(lesson.posts), len(lesson.tuning)) == (34, 6)
    assert not taught & held


@pytest.mark.parametrize(
    "texts",
    [[f"w{i}x" for i in range(20)], [" ".join(["the"] * (i + 1)) for i in range(20)]],
    ids=["no word twice", "one stop word"],
)
def test_barren_posts_still_give_a_model(texts):
    model = fitted(lesson_of(texts, [["tag"]] * 20, topics=50, epochs=1))
    assert next(model.rank(texts[:1]))[0].phrase == "tag"


def test_a_flood_of_tags_is_refused():
    texts, tags = planted(30)
    with pytest.raises(LifelongError, match="a post has 201 tags"):
        lesson_of([*texts, "odd"], [*tags, [f"tag{i}" for i in range(201)]])


def test_chinese_is_written_without_spaces():
    assert written(["宋智孝", "0815", "生日", "快乐"]) == "宋智孝0815生日快乐"
    assert written(["iphone", "15", "手机"]) == "iphone 15手机"
