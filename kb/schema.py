"""The tables. Users query the views in `kb.views` instead.

A review is known by its position in its domain, and a topic by an id that counts up within its
domain. Times are UTC, except a review's date, which is as its export gave it.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)
from sqlalchemy.schema import SchemaItem

from kb.arrays import Array

REVISION = "0002"
"""The newest migration. Comparing with it spares an ordinary command from importing Alembic."""
VERSION_TABLE = "lifelong_version"

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _table(name: str, *items: SchemaItem, **options: Any) -> Table:
    return Table(name, metadata, *items, **options)


def _key(name: str, kind: Any = Integer) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _serial() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _needed(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _owner(name: str = "domain_id", table: str = "domain", **options: Any) -> Column[int]:
    """A reference to the row that this one is deleted with; by default, part of the key."""
    owner = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(name, Integer, owner, autoincrement=False, **(options or {"primary_key": True}))


def _part_of(table: str, **columns: str) -> ForeignKeyConstraint:
    theirs = [f"{table}.{column}" for column in columns.values()]
    return ForeignKeyConstraint(list(columns), theirs, ondelete="CASCADE")


def _review_columns() -> list[Column[Any]]:
    return [
        _needed("key", LargeBinary),
        Column("id", Text),
        Column("rating", Double),
        Column("date", DateTime),
        Column("product", Text),
        _needed("text", Text),
    ]


def _figure_columns() -> list[Column[Any]]:
    return [
        _needed("reviews", Integer),
        _needed("rated", Integer),
        Column("rating", Double),
        Column("rating_variance", Double),
        _needed("recent", Integer),
        _needed("earlier", Integer),
    ]


# Domains and their text

domain = _table(
    "domain",
    _serial(),
    _needed("name", Text, unique=True),
    _needed("reviews", Integer),
    _needed("documents", Integer),
    _needed("tokens", BigInteger),
    _needed("settings", JSON),
    _needed("text_settings", JSON),
    sqlite_autoincrement=True,
)
signature = _table("signature", _owner(), _needed("words", LargeBinary))
# Every pair, in both directions.
domain_distance = _table(
    "domain_distance",
    _owner(),
    _owner("other_id"),
    _needed("distance", Double),
    sqlite_with_rowid=False,
)
review = _table("review", _owner(), _key("position"), *_review_columns())
# Unpruned, so that a rare word can become common without the old text being tokenised again.
corpus = _table("corpus", _owner(), _needed("vocabulary", JSON))
# A run of whole reviews. No blob grows with the domain.
corpus_part = _table(
    "corpus_part",
    _owner(),
    _key("number"),
    _needed("words", Array),
    _needed("starts", Array),
    _needed("reviews", Array),
)

# A run of documents' embeddings, kept so that a grown domain encodes only its new text.
sentence_embedding = _table(
    "sentence_embedding",
    _owner(),
    _key("model", Text),
    _key("first"),
    _needed("digests", LargeBinary),
    _needed("rows", Array),
)

# What was learned

model = _table(
    "model",
    _owner(),
    _needed("run_id", Integer),
    _needed("vocabulary", JSON),
    _needed("topic_word", Array),
    _needed("shares", Array),
)
model_state = _table("model_state", _owner(), _key("name", Text), _needed("value", Array))
theme = _table("theme", _serial(), _needed("label", Text), sqlite_autoincrement=True)
theme_word = _table(
    "theme_word",
    _owner("theme_id", "theme"),
    _key("rank"),
    _needed("word", Text, index=True),
    _needed("weight", Double),
    sqlite_with_rowid=False,
)
# A retired topic keeps its row, so that its id is never given out again.
topic = _table(
    "topic",
    _owner(),
    _key("id"),
    Column("model_row", Integer),  # its row in the model's arrays; null once retired
    _needed("label", Text),
    Column("curated_label", Text),  # a person's, which outranks the automatic one
    _needed("share", Double),
    Column("theme_id", Integer, ForeignKey("theme.id", ondelete="SET NULL"), index=True),
    Column("profile", JSON),  # the words that set it apart, which themes are made of
    _needed("first_run_id", Integer),
    Column("retired_run_id", Integer),
)
topic_word = _table(
    "topic_word",
    _owner(),
    _key("topic_id"),
    _key("rank"),  # from 1
    _needed("word", Text, index=True),
    _needed("weight", Double),
    _part_of("topic", domain_id="domain_id", topic_id="id"),
    sqlite_with_rowid=False,
)
review_topic = _table(
    "review_topic",
    _owner(),
    _key("topic_id"),
    _key("position"),
    _needed("weight", Double),
    _needed("main", Boolean),
    _needed("typicality", Double),
    sqlite_with_rowid=False,
)
topic_figure = _table(
    "topic_figure",
    _owner(),
    _key("topic_id"),
    *_figure_columns(),
    _part_of("topic", domain_id="domain_id", topic_id="id"),
)
theme_figure = _table(
    "theme_figure",
    _owner("theme_id", "theme"),
    _owner(primary_key=True, index=True),
    _needed("share", Double),
    *_figure_columns(),
)
domain_figure = _table(
    "domain_figure", _owner(), *_figure_columns(), Column("recent_since", DateTime)
)
topic_match = _table(
    "topic_match",
    _owner(),
    _key("topic_id"),
    _owner("prior_id"),
    _key("prior_topic_id"),
    _needed("distance", Double),
    _part_of("topic", domain_id="domain_id", topic_id="id"),
    sqlite_with_rowid=False,
)

# Links. In each, word_a sorts before word_b.

# Those mined in a domain's latest run.
link = _table(
    "link",
    _owner(),
    _key("id"),
    _needed("kind", Text),
    _needed("word_a", Text, index=True),
    _needed("word_b", Text, index=True),
    Column("topic_id", Integer),
    _needed("accepted", Boolean),
    sqlite_with_rowid=False,
)
link_support = _table(
    "link_support",
    _key("domain_id"),
    _key("link_id"),
    _owner("prior_id"),
    _part_of("link", domain_id="domain_id", link_id="id"),
    sqlite_with_rowid=False,
)
curated_link = _table(
    "curated_link",
    _serial(),
    _owner(nullable=True),  # null for every domain
    _needed("kind", Text),
    _needed("word_a", Text),
    _needed("word_b", Text),
    _needed("accepted", Boolean),  # false where a person struck out a mined link
    UniqueConstraint("word_a", "word_b", "kind", "domain_id"),
)

# Word vectors

# One row, or none before there are vectors.
vector_set = _table(
    "vector_set",
    _key("created", DateTime),
    Column("imported_from", Text),
    _needed("dimensions", Integer),
    _needed("tokens", BigInteger),  # the size of the stored text at training
)
word_vector = _table(
    "word_vector",
    _key("id"),
    _needed("word", Text, unique=True),
    _needed("vector", LargeBinary),  # little-endian float32
)
word_neighbour = _table(
    "word_neighbour",
    _key("word_id"),
    _key("rank"),  # from 1
    _needed("neighbour_id", Integer),
    _needed("similarity", Double),
    sqlite_with_rowid=False,
)

# Keyphrases. Weights and state are safetensors.

keyphrase_model = _table(
    "keyphrase_model",
    _key("name", Text),
    _needed("trained", DateTime),
    _needed("posts", Integer),
    _needed("description", JSON),
    _needed("weights", LargeBinary),
)
# An unfinished training. The finished model of that name stays usable meanwhile.
keyphrase_checkpoint = _table(
    "keyphrase_checkpoint",
    _key("name", Text),
    _needed("fingerprint", Text),
    _needed("state", LargeBinary),
)
review_tag = _table(
    "review_tag",
    _owner(),
    _key("position"),
    _key("rank"),  # from 1
    _needed("phrase", Text, index=True),
    _needed("score", Double),
    _needed("model", Text),
    sqlite_with_rowid=False,
)

# History

# One command that wrote runs: a night, say.
job = _table(
    "job",
    _serial(),
    _needed("command", Text),
    _needed("started", DateTime),
    sqlite_autoincrement=True,
)
run = _table(
    "run",
    _serial(),
    _owner("job_id", "job", nullable=False, index=True),
    _owner(nullable=False, index=True),
    _needed("status", Text),  # new, updated or relearned
    _needed("finished", DateTime),
    _needed("seconds", Double),
    _needed("reviews", Integer),
    _needed("added", Integer),
    _needed("topics", Integer),
    _needed("sweeps", Integer),
    _needed("settings", JSON),  # the model and the seed among them
    _needed("text_settings", JSON),
    _needed("curated_links", JSON),
    _needed("versions", JSON),
    sqlite_autoincrement=True,
)
run_prior = _table(
    "run_prior",
    _owner("run_id", "run"),
    _owner("prior_id"),
    _needed("distance", Double),
    _needed("reviews", Integer),  # the prior's size at the time
    _needed("helped", Boolean),  # false where it was offered and the learner left it out
    sqlite_with_rowid=False,
)
change = _table(
    "change",
    _serial(),
    _owner("run_id", "run", nullable=False, index=True),
    _needed("kind", Text),  # new domain, new topic, retired topic, share or rating
    Column("topic_id", Integer),
    Column("before", Double),
    Column("after", Double),
    Column("reviews", Integer),  # how many the figure rests on
)
failure = _table(
    "failure",
    _serial(),
    _owner("job_id", "job", nullable=False, index=True),
    _needed("domain", Text),
    Column("source", Text),
    _needed("error", Text),
)

# What the nightly run remembers. Domains go by name here, since they may not be stored.

source_file = _table(
    "source_file",
    _key("path", Text),
    _needed("size", BigInteger),
    _needed("modified_ns", BigInteger),
    _needed("named_by", Text),  # the name or the column that gave its domains
    _needed("domains", JSON),
)
former_name = _table("former_name", _key("name", Text), _needed("domain", Text))
forgotten_review = _table(
    "forgotten_review", _key("domain", Text), _key("key", LargeBinary), sqlite_with_rowid=False
)
# The first reviews of a category that is still too small to learn.
waiting_review = _table(
    "waiting_review", _key("domain", Text), _key("position"), *_review_columns()
)
