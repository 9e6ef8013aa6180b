import json

import pytest

from lifelong.keyphrases.measures import Measures, evaluate, match_key


def test_a_worked_example():
    truths = [["a", "b"], ["c"]]
    rankings = [["a", "x", "b", "y", "z"], ["x", "c", "y", "z", "w"]]
    overall = evaluate(["", ""], truths, rankings).overall
    # At 1, precision is 1/2 and recall 1/4; at 3, 1/2 and 1; at 5, 3/10 and 1.
    # The average precisions are (1 + 2/3) / 2 and 1/2.
    assert overall == Measures(2, 33.33, 66.67, 46.15, 66.67, 100)


def test_present_and_absent_phrases_are_ranked_apart():
    texts = ["The batteries drain", "a category of its own"]
    truths = [["battery", "power"], ["cat"]]
    scored = evaluate(texts, truths, [["screen", "battery", "power"], ["cat"]])
    assert (scored.present.posts, scored.present.f1_at_1) == (1, 100)
    assert (scored.absent.posts, scored.absent.f1_at_1, scored.absent.map_at_5) == (2, 50, 75)


def test_repeats_and_broken_phrases_take_no_rank():
    ranking = ["x", "X", "a , b", "<unk> y", "", "networks"]
    assert evaluate([""], [["network"]], [ranking]).overall.map_at_5 == 50


def test_a_post_without_predictions_counts_and_one_without_tags_does_not():
    scored = evaluate(["", "", ""], [["a"], ["b"], []], [["a"], [], ["c"]])
    assert (scored.overall.posts, scored.overall.f1_at_1) == (2, 50)
    assert scored.present == Measures(0)


def test_chinese_matches_however_it_is_spaced():
    assert match_key("exo 快乐 大本营") == match_key("EXO快乐大本营")
    assert match_key("飞机失联") in match_key("马航 飞机 失联 了")


def test_technical_names_stay_apart():
    assert len(set(map(match_key, ["c", "c#", "c++", "net", ".net", "os", "o"]))) == 7


@pytest.mark.parametrize(
    ("name", "published"),
    [("Weibo", [35.22, 24.59, 18.10, 41.56]), ("StackExchange", [29.57, 33.54, 29.08, 35.56])],
)
def test_the_authors_predictions_get_the_authors_scores(cli, shared, name, published):
    texts, targets, theirs = (
        shared / f"data/takg/{name}_{part}.txt.gz"
        for part in ("test_src", "test_trg", "predictions")
    )
    result = cli(
        "keyphrases", "evaluate", texts, "--targets", targets, "--predictions", theirs, "--json"
    )
    scores = json.loads(result.stdout)
    assert [scores[key] for key in ("f1@1", "f1@3", "f1@5", "map")] == pytest.approx(
        published, abs=0.1
    )
