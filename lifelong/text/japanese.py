"""Japanese content words by MeCab and UniDic, from the `ja` extra."""

from collections.abc import Collection

from lifelong.errors import LifelongError
from lifelong.text.language import Language, keeping_whole
from lifelong.text.wordlists import stop_words

_CONTENT = {"名詞", "動詞", "形容詞", "形状詞"}
_NOT_CONTENT = {"数詞", "助動詞語幹"}
_NEGATIONS = {"ない", "無い", "ず"}
_NEGATED = "_ない"


def japanese(terms: Collection[str]) -> Language:
    try:
        import fugashi
        import unidic_lite  # type: ignore[import-untyped, unused-ignore]
    except ImportError:
        raise LifelongError("Japanese text needs an extra: pip install 'lifelong[ja]'") from None
    tagger = fugashi.Tagger(f'-d "{unidic_lite.DICDIR}"')
    stop = stop_words("ja") | stop_words("en")

    def content_words(line: str) -> list[str]:
        words: list[str] = []
        negatable = False
        for node in tagger(line):
            feature = node.feature
            word = feature.orthBase or node.surface
            if negatable and feature.lemma in _NEGATIONS:
                words[-1] += _NEGATED
                negatable = False
            elif feature.pos1 in _CONTENT and feature.pos2 not in _NOT_CONTENT:
                # A light verb passes a negation back to its noun: 故障しない.
                if not (negatable and feature.pos1 == "動詞" and word in stop):
                    words.append(word)
                    negatable = word not in stop
            elif feature.pos1 not in ("助動詞", "助詞"):
                negatable = False
        return words

    def cut(text: str) -> list[str]:
        return [word for line in text.split("\n") for word in (*content_words(line), "\n")][:-1]

    return Language(
        cut=keeping_whole(terms, cut),
        word=lambda piece: piece if any(map(str.isalpha, piece)) else "",
        stop_words=stop,
    )
