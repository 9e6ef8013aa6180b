"""Renaming and removing domains."""

from collections.abc import Iterable

from sqlalchemy import Connection, func, select, tuple_

from kb import reviews, schema
from kb.database import KnowledgeBase
from kb.domains import checked_name, find_domain, stored_domains
from kb.rows import insert_rows
from lifelong.errors import LifelongError


def rename(kb: KnowledgeBase, domain: str, new_name: str) -> None:
    """Rename a domain. The nightly run goes on feeding it from files of the old name."""
    new_name, former = checked_name(new_name), schema.former_name
    with kb.hold("kb rename"), kb.write() as connection:
        old = find_domain(connection, domain)
        if new_name in {*stored_domains(connection), *reviews.waiting_domains(connection)}:
            raise LifelongError(f"a domain is already named {new_name!r}")
        connection.execute(schema.domain.update().filter_by(id=old.id), {"name": new_name})
        connection.execute(former.delete().where(former.c.name.in_([old.name, new_name])))
        connection.execute(former.update().filter_by(domain=old.name).values(domain=new_name))
        insert_rows(connection, former, [(old.name, new_name)])
        _bar(connection, new_name, reviews.forgotten_keys(connection, old.name))


def delete_domain(connection: Connection, name: str) -> int:
    """Delete a domain and the links that only it supported. Returns how many reviews it had.

    The reviews' keys, which are hashes, stay behind to keep the nightly run from restoring them.
    """
    keys = {review["key"] for review in reviews.waiting_reviews(connection, name)}
    reviews.set_waiting(connection, name, [])
    if not keys:
        domain = find_domain(connection, name)
        name, keys = domain.name, reviews.review_keys(connection, domain.id)
        link, support = schema.link.c, schema.link_support.c
        only_its = (
            select(support.domain_id, support.link_id)
            .group_by(support.domain_id, support.link_id)
            .having(func.min(support.prior_id) == domain.id, func.count() == 1)
        )
        connection.execute(
            schema.link.delete().where(tuple_(link.domain_id, link.id).in_(only_its))
        )
        connection.execute(schema.domain.delete().filter_by(id=domain.id))
    connection.execute(schema.failure.delete().filter_by(domain=name))
    _bar(connection, name, keys)
    return len(keys)


def _bar(connection: Connection, name: str, keys: Iterable[bytes]) -> None:
    new = sorted(set(keys) - reviews.forgotten_keys(connection, name))
    insert_rows(connection, schema.forgotten_review, ((name, key) for key in new))
