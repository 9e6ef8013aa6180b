"""Store a corpus in parts. Each existing one becomes a single part."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ARRAYS = ("words", "starts", "reviews")


def upgrade() -> None:
    op.create_table(
        "corpus_part",
        sa.Column("domain_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        *(sa.Column(name, sa.LargeBinary(), nullable=False) for name in _ARRAYS),
        sa.ForeignKeyConstraint(
            ["domain_id"], ["domain.id"], name=op.f("fk_corpus_part_domain_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("domain_id", "number", name=op.f("pk_corpus_part")),
    )
    op.execute(f"INSERT INTO corpus_part SELECT domain_id, 0, {', '.join(_ARRAYS)} FROM corpus")
    with op.batch_alter_table("corpus") as corpus:
        for name in _ARRAYS:
            corpus.drop_column(name)
