"""What `import lifelong` offers: the functions that the commands call, as methods of one object."""

from kb import backup, check, curation, database, history, keyphrases, upkeep
from kb.queries.domains import Domain, NearDomain, domains, near
from kb.queries.links import WordLink, links
from kb.queries.rank import RankedDomain, rank
from kb.queries.reviews import TopicReview, reviews
from kb.queries.sql import sql
from kb.queries.themes import Theme, ThemeDomain, theme, themes
from kb.queries.topics import Topic, topics
from kb.queries.why import Why, why
from kb.queries.words import SearchHit, SimilarWord, search, similar
from lifelong.errors import LifelongError
from lifelong.findings import Finding
from pipelines.assign import Assignment, assign
from pipelines.config import Config, load_config
from pipelines.evaluation.compare import Comparison, compare
from pipelines.evaluation.evaluate import Evaluation, evaluate
from pipelines.export import export
from pipelines.forget import forget
from pipelines.ingest import ingest
from pipelines.keyphrases.evaluate import evaluate_keyphrases
from pipelines.keyphrases.predict import predict_keyphrases, tag_domain
from pipelines.keyphrases.train import train_keyphrases
from pipelines.ldavis import ldavis
from pipelines.nightly import run
from pipelines.relearn import relearn
from pipelines.report.page import report
from pipelines.tasks.outcomes import Outcome, PartlyFailedError
from pipelines.vectors import import_vectors, refresh_vectors

__all__ = [
    "Assignment",
    "Comparison",
    "Config",
    "Domain",
    "Evaluation",
    "Finding",
    "KnowledgeBase",
    "LifelongError",
    "NearDomain",
    "Outcome",
    "PartlyFailedError",
    "RankedDomain",
    "SearchHit",
    "SimilarWord",
    "Theme",
    "ThemeDomain",
    "Topic",
    "TopicReview",
    "Why",
    "WordLink",
    "load_config",
]


class KnowledgeBase(database.KnowledgeBase):
    """A SQLite file or a postgresql:// URL; by default `$LIFELONG_KB`, else ./lifelong.db.

    The first ingest creates it. No connection stays open between calls, so there is nothing to
    close. A job waits up to `wait` seconds for another to finish.
    """

    # Learn
    ingest = ingest
    run = run
    relearn = relearn

    # Inspect
    domains = domains
    topics = topics
    reviews = reviews
    why = why
    search = search
    themes = themes
    theme = theme
    rank = rank
    links = links
    near = near
    similar = similar
    changes = history.changes
    runs = history.runs
    sql = sql

    # Curate
    label = curation.label
    link = curation.link
    unlink = curation.unlink

    # Apply
    assign = assign
    export = export
    report = report
    ldavis = ldavis

    # Score
    evaluate = evaluate
    compare = compare

    # Tag
    train_keyphrases = train_keyphrases
    predict_keyphrases = predict_keyphrases
    tag_domain = tag_domain
    evaluate_keyphrases = evaluate_keyphrases
    keyphrase_models = keyphrases.keyphrase_models
    forget_keyphrases = keyphrases.forget_keyphrases

    # Maintain
    refresh_vectors = refresh_vectors
    import_vectors = import_vectors
    rename = upkeep.rename
    forget = forget
    backup = backup.backup
    check = check.check
