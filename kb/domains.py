"""Finding stored domains, and the distances between them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from sqlalchemy import Connection, select

from kb import schema
from kb.rows import insert_row, insert_rows
from lifelong.errors import LifelongError

MAX_NAME_LENGTH = 200


@dataclass(frozen=True)
class StoredDomain:
    id: int
    name: str
    reviews: int
    documents: int
    tokens: int
    settings: Mapping[str, Any]
    """The fields of `Settings`."""
    text_settings: Mapping[str, Any]
    """The fields of `TextSettings`."""


def stored_domains(connection: Connection) -> dict[str, StoredDomain]:
    """Every domain, in name order."""
    domains = (StoredDomain(*row) for row in connection.execute(select(schema.domain)))
    return {domain.name: domain for domain in sorted(domains, key=lambda domain: domain.name)}


def find_domain(connection: Connection, name: str) -> StoredDomain:
    """The domain of that name, or a refusal that suggests the nearest."""
    row = connection.execute(select(schema.domain).filter_by(name=checked_name(name))).first()
    if row is None:
        raise unknown_domain(name, connection.scalars(select(schema.domain.c.name)))
    return StoredDomain(*row)


def unknown_domain(name: str, names: Iterable[str]) -> LifelongError:
    folded = {known.casefold(): known for known in sorted(names)}
    wanted = name.casefold()
    near = get_close_matches(wanted, folded, 1) or [known for known in folded if wanted in known]
    advice = f"did you mean {folded[near[0]]!r}?" if near else "`lifelong kb domains` lists them"
    return LifelongError(f"no domain is named {name!r}; {advice}")


def signatures(connection: Connection) -> dict[str, bytes]:
    query = select(schema.domain.c.name, schema.signature.c.words).join(schema.signature)
    return dict(connection.execute(query).all())


def store_domain(
    connection: Connection, domain_id: int | None, signature: bytes, **values: Any
) -> int:
    """Add a domain, or update the one with that id. `values` are fields of `StoredDomain`."""
    if domain_id is None:
        domain_id = insert_row(connection, schema.domain, **values)
    else:
        connection.execute(schema.domain.update().filter_by(id=domain_id), values)
        connection.execute(schema.signature.delete().filter_by(domain_id=domain_id))
    insert_rows(connection, schema.signature, [(domain_id, signature)])
    return domain_id


def stored_distances(connection: Connection, domain_id: int) -> dict[str, float]:
    """The distance to every other domain, nearest first."""
    table = schema.domain_distance
    pairs = table.join(schema.domain, schema.domain.c.id == table.c.other_id)
    query = select(table.c.distance, schema.domain.c.name).select_from(pairs)
    rows = connection.execute(query.where(table.c.domain_id == domain_id)).all()
    return {name: distance for distance, name in sorted(rows)}


def store_distances(connection: Connection, domain_id: int, others: Mapping[int, float]) -> None:
    """Replace a domain's row and column of the distance matrix."""
    table = schema.domain_distance
    every_domain = table.c.domain_id.in_(select(schema.domain.c.id))  # lets the key do the search
    connection.execute(table.delete().filter_by(domain_id=domain_id))
    connection.execute(table.delete().where(every_domain).filter_by(other_id=domain_id))
    insert_rows(connection, table, ((domain_id, other, far) for other, far in others.items()))
    insert_rows(connection, table, ((other, domain_id, far) for other, far in others.items()))


def normal_name(name: str) -> str:
    """Trimmed, and in the composed form, which macOS's file names are not in."""
    return unicodedata.normalize("NFC", name.strip())


def checked_name(name: str) -> str:
    """Refuses the marks of undecodable bytes, under which two names could become one."""
    name = normal_name(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH or re.search("[\0\ud800-\udfff\ufffd]", name):
        raise LifelongError(
            f"a domain's name must be 1 to {MAX_NAME_LENGTH} characters of valid UTF-8"
        )
    return name
