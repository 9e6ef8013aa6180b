"""Removing a domain from everything that was built on it."""

import logging

from kb.backup import upgrade_copies
from kb.database import KnowledgeBase
from kb.domains import stored_domains
from kb.upkeep import delete_domain
from kb.vectors import store_vectors, vector_set
from pipelines.describe import tidy_themes
from pipelines.vectors import stored_training, trained

log = logging.getLogger("lifelong")


def forget(kb: KnowledgeBase, domain: str) -> int:
    """Remove a domain's text and topics, and its support for links, themes and word vectors.

    The nightly run will not read its reviews back in; `ingest` will. Returns how many there were.
    """
    with kb.hold("kb forget"), kb.write() as connection:
        before = stored_domains(connection)
        count = delete_domain(connection, domain)
        tidy_themes(connection)
        rest, vectors = stored_domains(connection), vector_set(connection)
        if vectors and not vectors.imported_from and len(rest) < len(before):
            store_vectors(connection, trained(stored_training(connection)) if rest else None)
    # Not deleted, since someone who went back to the older release may be working in it.
    for copy in upgrade_copies(kb.path) if kb.path else ():
        log.warning("%s, a copy from before an upgrade, may still hold this text", copy)
    return count
