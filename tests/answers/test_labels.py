import numpy as np
import pytest

from lifelong.corpus import Corpus
from lifelong.labels import Phrase, key_phrases, label
from lifelong.mentions import find_mentions
from lifelong.topics import Topics


def known_topics(documents, rows, reviews=None):
    """A corpus whose documents each belong wholly to the topic given."""
    corpus = Corpus.of((document.split() for document in documents), reviews)
    counts = np.full((max(rows) + 1, len(corpus.vocabulary)), 0.01)
    np.add.at(counts, (np.array(rows)[corpus.token_documents], corpus.words), 1)
    sizes = counts.sum(axis=1)
    return corpus, Topics(corpus.vocabulary, counts / sizes[:, None], sizes / sizes.sum())


def test_a_label_is_the_topics_own_phrases_without_repeating_a_word():
    battery = ["battery life"] * 9 + ["battery drain"] * 6 + ["charge slow"] * 4
    screen = ["screen bright"] * 5 + ["dead pixel"] * 3
    phrases = key_phrases(*known_topics(battery + screen, [0] * 19 + [1] * 8))
    assert [[phrase.words for phrase in own] for own in phrases] == [
        [("battery", "life"), ("charge", "slow")],
        [("screen", "bright"), ("dead", "pixel")],
    ]


def test_topics_without_phrases_get_distinct_words():
    phrases = key_phrases(*known_topics(list("aaaaabbbcc") + list("aaadde"), [0] * 10 + [1] * 6))
    assert [label(own, {}) for own in phrases] == ["a · b · c", "d · e"]


@pytest.mark.parametrize(
    ("words", "texts", "expected"),
    [
        (("物流", "快"), ["物流很快，好", "这次物流很快", "物流快"], "物流很快"),
        (("easy", "use"), ["Easy to use.", "So easy to use", "easy use"], "easy to use"),
        (("电池", "耐用"), ["电池 耐用 不错", "电池 耐用"], "电池耐用"),
        (("降价", "价格"), ["刚买就降价，价格不稳", "又降价，价格太乱"], "降价 · 价格"),
        (("c++", "(x"), ["other words"], "c++ · (x"),
    ],
)
def test_phrases_are_worded_as_buyers_write_them(words, texts, expected):
    assert label([Phrase(words, tuple(range(len(texts))))], dict(enumerate(texts))) == expected


def test_a_review_mentions_the_topic_of_each_sentence_and_an_empty_one_none():
    documents = ["battery life drain", "screen", "", "battery", "screen pixel"]
    battery, screen = find_mentions(*known_topics(documents, [0, 1, 0, 0, 1], [0, 0, 1, 2, 3]))
    assert (battery.reviews.tolist(), battery.main.tolist()) == ([0, 2], [True, True])
    assert (screen.reviews.tolist(), screen.main.tolist()) == ([0, 3], [False, True])
    assert screen.weights.tolist() == pytest.approx([0.25, 1], abs=0.02)


def test_a_review_that_uses_a_topics_own_word_mentions_it_whatever_leads():
    documents = ["courier quick"] * 5 + ["awful refund"] * 5 + ["awful refund awful courier"]
    delivery, complaint = find_mentions(*known_topics(documents, [0] * 5 + [1] * 6))
    assert delivery.reviews.tolist() == [0, 1, 2, 3, 4, 10]
    assert complaint.reviews.tolist() == [5, 6, 7, 8, 9, 10]


def test_a_bag_of_words_has_no_phrases():
    (phrases,) = key_phrases(*known_topics(["iraq iraq iraqi war war war"] * 30, [0] * 30))
    assert [phrase.words for phrase in phrases] == [("war",), ("iraq",)]
