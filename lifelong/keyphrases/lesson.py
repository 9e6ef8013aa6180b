"""Tagged texts made ready for training."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from typing import Self

import numpy as np

from lifelong.errors import LifelongError
from lifelong.keyphrases.posts import PHRASE_WORDS, Post, Words, tagged_posts
from lifelong.keyphrases.settings import FORMAT, KeyphraseSettings
from lifelong.keyphrases.vocabulary import Vocabulary

FEWEST_POSTS, MOST_TAGS = 20, 200
_TUNING_SHARE, _FEWEST_TUNING, _MOST_TUNING = 0.15, 5, 2000


@dataclass(frozen=True, eq=False)
class Lesson:
    settings: KeyphraseSettings
    language: str
    posts: list[Post]
    """What the generator learns from."""
    tuning: list[Post]
    """Held back, to choose the epoch and to fit the ranker."""
    vocabulary: Vocabulary
    spellings: Mapping[Words, str]

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        tags: Sequence[Sequence[str]],
        language: str,
        settings: KeyphraseSettings,
    ) -> Self:
        """Posts with the same words are merged, so that none is on both sides of the split."""
        posts, spellings = tagged_posts(texts, tags, language)
        if (most := max((len(post.phrases) for post in posts), default=0)) > MOST_TAGS:
            raise LifelongError(f"a post has {most:,} tags, and the limit is {MOST_TAGS}")
        if len(posts) < FEWEST_POSTS:
            raise LifelongError(
                f"training needs {FEWEST_POSTS} distinct posts with a tag of up to "
                f"{PHRASE_WORDS} words, and there are {len(posts)}"
            )
        shuffled = [posts[i] for i in np.random.default_rng(settings.seed).permutation(len(posts))]
        held = int(np.clip(_TUNING_SHARE * len(posts), _FEWEST_TUNING, _MOST_TUNING))
        taught, tuning = shuffled[held:], shuffled[:held]
        return cls(settings, language, taught, tuning, Vocabulary.of(taught, language), spellings)

    def fingerprint(self, with_vectors: bool) -> str:
        """Equal for lessons that can go on from each other's checkpoints."""
        settings = asdict(replace(self.settings, epochs=1, retrieval=True))
        parts = (FORMAT, with_vectors, settings, self.posts, self.tuning, self.vocabulary.topical)
        return sha256(json.dumps(parts).encode()).hexdigest()
