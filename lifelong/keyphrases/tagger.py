"""A trained model: from texts to ranked, scored phrases."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
import torch

from lifelong.arrays import Flags, Floats
from lifelong.keyphrases.beam import beam_search
from lifelong.keyphrases.lesson import Lesson
from lifelong.keyphrases.memory import Memory, phrase_units
from lifelong.keyphrases.network import TAKG
from lifelong.keyphrases.posts import Words, split_words, written
from lifelong.keyphrases.ranking import Ranker, evidence
from lifelong.keyphrases.settings import KeyphraseSettings
from lifelong.keyphrases.vocabulary import Vocabulary, by_length
from lifelong.learners.neural.runtime import steady_arithmetic

_BEAM, _BEAM_BESIDE_RETRIEVAL = 6, 4
_RESCORED_WORDS = 2  # the rest of a known phrase mostly follows from its opening
_BATCH, _AT_HAND = 64, 4096
_MOST_THREADS = 4  # more would only queue for the interpreter


class Keyphrase(NamedTuple):
    phrase: str
    score: float
    """The chance that it is one of the post's tags; without retrieval, the generator's own."""


class _Candidates(NamedTuple):
    rows: list[int]
    """Which of the posts these are for."""
    phrases: list[list[Words]]
    values: Floats
    """For each phrase, a row of the ranker's evidence, or without retrieval its probability."""


@dataclass(frozen=True, eq=False)
class Tagger:
    settings: KeyphraseSettings
    language: str
    vocabulary: Vocabulary
    spellings: Mapping[Words, str]
    """Each phrase of the training tags, as people wrote it."""
    network: TAKG
    memory: Memory | None = None
    ranker: Ranker | None = None
    threshold: float = 0.5
    """The score from which a phrase other than the best counts as a tag."""

    @classmethod
    def of(cls, lesson: Lesson, network: TAKG) -> Self:
        """Fit the ranker and the threshold on the tuning posts, and only then remember those."""
        language, tuning = lesson.language, lesson.tuning
        tagger = cls(lesson.settings, language, lesson.vocabulary, lesson.spellings, network)
        if lesson.settings.retrieval:
            tagger = replace(tagger, memory=Memory.of(lesson.posts, language))
        batches = list(tagger._batches([post.words for post in tuning]))
        values = np.concatenate([batch.values for batch in batches])
        true = np.array(
            [
                phrase_units(phrase) in map(phrase_units, tuning[row].phrases)
                for batch in batches
                for row, phrases in zip(batch.rows, batch.phrases, strict=True)
                for phrase in phrases
            ],
            bool,
        )
        if lesson.settings.retrieval:
            memory = Memory.of(lesson.posts + tuning, language)
            tagger = replace(tagger, memory=memory, ranker=Ranker.fit(values, true))
        wanted = sum(len(post.phrases) for post in tuning)
        return replace(tagger, threshold=_best_threshold(tagger._scores(values), true, wanted))

    def rank(self, texts: Sequence[str]) -> Iterator[list[Keyphrase]]:
        """Each text's phrases, best first. A text in which nothing is known has none."""
        for start in range(0, len(texts), _AT_HAND):
            posts = [split_words(text, self.language) for text in texts[start : start + _AT_HAND]]
            rankings: list[list[Keyphrase]] = [[] for _ in posts]
            for batch in self._batches(posts):
                scores = iter(self._scores(batch.values).tolist())
                for row, phrases in zip(batch.rows, batch.phrases, strict=True):
                    its_scores = list(islice(scores, len(phrases)))
                    if self._is_familiar(posts[row]):
                        rankings[row] = self._ranked(phrases, its_scores)
            yield from rankings

    def tags(self, ranking: Sequence[Keyphrase]) -> list[Keyphrase]:
        """The best phrase, and the others that are likely enough."""
        return [*ranking[:1], *(other for other in ranking[1:] if other.score >= self.threshold)]

    def _batches(self, posts: Sequence[Words]) -> Iterator[_Candidates]:
        """Batches run side by side, each on one core, so no result depends on the cores."""
        worded = [row for row, post in enumerate(posts) if post]
        lengths = [len(posts[row]) for row in worded]
        batches = [[worded[i] for i in some] for some in by_length(lengths, _BATCH)]
        if len(batches) < 2:
            yield from map(partial(self._candidates, posts), batches)
            return
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            yield from pool.map(partial(self._candidates, posts), batches)

    @torch.inference_mode()
    @steady_arithmetic()
    def _candidates(self, posts: Sequence[Words], rows: list[int]) -> _Candidates:
        network, vocabulary = self.network, self.vocabulary
        batch = vocabulary.batch([posts[row] for row in rows], network.embedding.weight.device)
        reading = network.read(batch)
        width = _BEAM_BESIDE_RETRIEVAL if self.memory else _BEAM
        beams = [
            {phrase: chance for phrase, chance in beam.items() if self._is_sound(phrase)}
            for beam in beam_search(network, vocabulary, batch, reading, width)
        ]
        if self.memory is None:
            chances = np.exp([chance for beam in beams for chance in beam.values()])
            return _Candidates(rows, list(map(list, beams)), chances)
        recall = self.memory.recall(batch.posts)
        pairs = zip(beams, recall.suggested, strict=True)
        phrases = [list(dict.fromkeys([*beam, *suggested])) for beam, suggested in pairs]
        openings = [[phrase[:_RESCORED_WORDS] for phrase in some] for some in phrases]
        tree = vocabulary.tree(batch, openings, copy=self.settings.copy, ends=False)
        begun = network.log_chances(reading, tree).cpu().numpy()
        return _Candidates(rows, phrases, evidence(self.memory, recall, phrases, beams, begun))

    def _scores(self, values: Floats) -> Floats:
        return self.ranker.chances(values) if self.ranker else values

    def _ranked(self, phrases: list[Words], scores: list[float]) -> list[Keyphrase]:
        """Of phrases that differ only in endings or in segmentation, the best stays."""
        distinct: dict[str, Keyphrase] = {}
        for score, phrase in sorted(zip(scores, phrases, strict=True), reverse=True):
            spelled = self.spellings.get(phrase) or written(phrase)
            distinct.setdefault(phrase_units(phrase), Keyphrase(spelled, round(score, 4)))
        return list(distinct.values())

    def _is_sound(self, phrase: Words) -> bool:
        """A new phrase may hold no punctuation, and no word twice."""
        return phrase in self.spellings or len(set(filter(_is_word, phrase))) == len(phrase)

    def _is_familiar(self, post: Words) -> bool:
        if any(word in self.vocabulary.index and _is_word(word) for word in post):
            return True
        return self.memory is not None and self.memory.knows(post)


def _is_word(piece: str) -> bool:
    return any(map(str.isalnum, piece))


def _best_threshold(scores: Floats, true: Flags, wanted: int) -> float:
    """The cut with the best F1 over all the tuning posts' phrases, but never above a half."""
    if not true.any():
        return 0.5
    order = np.argsort(-scores, kind="stable")
    f1 = true[order].cumsum() / (np.arange(1, len(order) + 1) + wanted)
    return round(float(min(scores[order[f1.argmax()]], 0.5)), 4)
