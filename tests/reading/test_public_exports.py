"""Real exports, where the public data lies beside the checkout."""

import json
import re

import pytest

from lifelong.errors import LifelongError
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import tokenise
from pipelines.readers import ReadOptions, read_source, sift

DAMAGED = "phone_bom_invalid_bytes.csv"


def test_every_wild_file(shared):
    folder = shared / "data" / "wild"
    for expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")):
        name = expected["file"]
        options = ReadOptions(encoding="utf-8" if name == DAMAGED else None)
        [export] = read_source(folder / name, options)
        sifted = sift(export, set())
        distinct, _, _, placeholders, empty = map(int, re.findall(r"\d+", expected["stats"]))
        assert len(export.reviews) == expected["rows"], name
        assert re.search(rf"\b{export.columns['text']}\b|each line", expected["text"]), name
        # A placeholder with a follow-up is not empty, and the statistics miss spaced ones.
        assert -2 <= sifted.empty - placeholders - empty <= (28 if "spaced" in name else 0), name
        assert distinct - 3 <= len(sifted.added) <= 1.15 * distinct, name
    with pytest.raises(LifelongError, match="broken bytes"):
        read_source(folder / DAMAGED, ReadOptions())


@pytest.mark.parametrize("name", ["aircon_gb18030.csv", "catfood_taobao.xlsx"])
def test_shop_wording_never_reaches_the_vocabulary(shared, name):
    [export] = read_source(shared / "data" / "wild" / name, ReadOptions())
    corpus = tokenise([review.text for review in sift(export, set()).added], TextSettings())
    common = set(corpus.pruned(10).vocabulary)
    assert len(common) > 100
    assert not common & {"填写", "未填写", "内容", "hellip", "天后", "喜好", "冷暖", "特色"}


def test_a_tokenised_corpus_keeps_its_words_and_counts(shared):
    [export] = read_source(shared / "data" / "kos", ReadOptions())
    corpus = tokenise([review.text for review in export.reviews], TextSettings(tokenised=True))
    assert (len(corpus), len(corpus.vocabulary), len(corpus.words)) == (3430, 6906, 467714)
