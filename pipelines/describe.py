"""What turns stored topics into answers: mentions, labels, themes and figures."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from kb import figures, labels, themes
from kb.models import topic_ids
from kb.records import Change, Learned
from lifelong.findings import beyond_chance, rating_shift, share_shift
from lifelong.labels import key_phrases, label
from lifelong.mentions import find_mentions
from lifelong.themes import centre, choose_theme, theme_label, topic_profiles


def describe_wave(connection: Connection, learned: Sequence[Learned]) -> None:
    """Describe the domains of a wave, whose reviews and topics are in this transaction."""
    for domain in learned:
        found = find_mentions(domain.corpus, domain.result.topics, domain.result.doc_topic)
        mentions = zip(domain.topic_ids, found, strict=True)
        figures.store_mentions(connection, domain.domain_id, mentions)
        if domain.new_topic_ids:
            _label_new_topics(connection, domain)
        _place_in_themes(connection, domain)
        figures.store_figures(connection, domain.domain_id)


def shifts(connection: Connection, domain_id: int, known_reviews: int) -> list[Change]:
    """Where a domain's new reviews differ from its first `known_reviews` by more than chance.

    A share here is the share of reviews that mention the topic.
    """
    total = figures.count_domain(connection, domain_id).reviews
    added = total - known_reviews
    ids = sorted(topic_ids(connection, domain_id))
    stored = figures.topic_figures(connection, domain_id)
    changes = []
    for topic_id in ids:
        new = figures.count_mentions(connection, domain_id, [topic_id], start=known_reviews)
        earlier = stored[topic_id].reviews - new.reviews
        if beyond_chance(share_shift(earlier, known_reviews, new.reviews, added), 2 * len(ids)):
            shares = earlier / known_reviews, new.reviews / added
            changes.append(Change("share", topic_id, *shares, added))
        before = stored[topic_id].ratings.without(new.ratings)
        if beyond_chance(rating_shift(before, new.ratings), 2 * len(ids)):
            changes.append(Change("rating", topic_id, before.mean, new.rating, new.rated))
    return changes


def tidy_themes(connection: Connection) -> None:
    """Take what a forgotten domain gave out of every theme."""
    _refresh_themes(connection, themes.theme_ids(connection))


def _label_new_topics(connection: Connection, domain: Learned) -> None:
    phrases = key_phrases(domain.corpus, domain.result.topics, domain.result.doc_topic)
    for topic_id, own in zip(domain.topic_ids, phrases, strict=True):
        if topic_id in domain.new_topic_ids:
            positions = {position for phrase in own for position in phrase.reviews}
            texts = labels.texts_at(connection, domain.domain_id, positions)
            labels.store_label(connection, domain.domain_id, topic_id, label(own, texts))


def _place_in_themes(connection: Connection, domain: Learned) -> None:
    profiles = dict(zip(domain.topic_ids, topic_profiles(domain.result.topics), strict=True))
    candidates = themes.themes_holding(connection, set().union(*profiles.values()))
    before = themes.themes_of_topics(connection, domain.domain_id)
    touched = set(themes.last_counted_themes(connection, domain.domain_id))
    for topic_id, profile in sorted(profiles.items()):
        chosen = choose_theme(profile, candidates, before[topic_id])
        touched.add(themes.place_topic(connection, domain.domain_id, topic_id, profile, chosen))
    _refresh_themes(connection, touched)


def _refresh_themes(connection: Connection, theme_ids: Iterable[int]) -> None:
    for theme_id in theme_ids:
        if founders := themes.founders(connection, theme_id):
            words = centre(founders)
            themes.store_theme(connection, theme_id, theme_label(words), words)
        else:
            themes.delete_theme(connection, theme_id)
