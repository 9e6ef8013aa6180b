"""All that is told of a domain's topics and needs no other domain, so that a worker can find it."""

from dataclasses import dataclass

from lifelong.corpus import Corpus
from lifelong.labels import Phrase, key_phrases
from lifelong.mentions import Mentions, find_mentions
from lifelong.themes import Profile, topic_profiles
from lifelong.topics import Topics


@dataclass(frozen=True, eq=False)
class Description:
    """Each list has an entry for each topic."""

    mentions: list[Mentions]
    phrases: list[list[Phrase]]
    profiles: list[Profile]

    @property
    def shares(self) -> list[float]:
        """Of the domain's own text. `Topics.shares` may count what priors lent as well."""
        total = sum(each.tokens for each in self.mentions)
        return [each.tokens / total for each in self.mentions]


def describe(topics: Topics, corpus: Corpus) -> Description:
    return Description(
        find_mentions(corpus, topics), key_phrases(corpus, topics), topic_profiles(topics, corpus)
    )
