"""Learning named sources."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from kb.database import KnowledgeBase
from kb.domains import checked_name, stored_domains
from lifelong.errors import LifelongError
from pipelines import readers
from pipelines.config import Config, JobOptions
from pipelines.tasks.intake import Intake, take_source
from pipelines.tasks.job import Job
from pipelines.tasks.outcomes import OnProgress, Outcome, raise_failures, unwatched


class _Source(NamedTuple):
    label: str
    domain: str
    read: Callable[[readers.ReadOptions], list[readers.Export]]


def ingest(
    kb: KnowledgeBase,
    *sources: str | os.PathLike[str] | Iterable[str] | Any,
    domain: str | None = None,
    config: Config | None = None,
    progress: OnProgress = unwatched,
    **options: Any,
) -> list[Outcome]:
    """Add each source's new reviews to its domain, and learn the domains that changed.

    A source is a path, a list of review texts or a DataFrame. A path's domain is named after it
    unless `domain` is given; the others need `domain`, or a DataFrame `domain_column`. `options`
    are the keys of lifelong.toml, such as `topics=10` or `text_column="body"`; one left out keeps
    the value that the domain was last learned with.

    Returns an outcome for each domain, in name order. If any source fails, the others are stored
    and `PartlyFailedError` is raised.
    """
    config = (config or Config()).overridden(options)
    if domain is not None:
        domain = checked_name(domain)
        if config.chosen(readers.ReadOptions, domain).domain_column:
            raise LifelongError("give either a domain's name or a domain column, not both")
    named = sorted((_named(source, domain) for source in sources), key=lambda each: each.label)
    intakes: dict[str, Intake] = {}
    outcomes = []
    with kb.hold("ingest"):
        with kb.read(missing_ok=True) as connection:
            stored = stored_domains(connection)

            def intake_for(name: str) -> Intake:
                name = checked_name(name)
                return intakes.setdefault(name, Intake.of(name, stored.get(name), config))

            for done, source in enumerate(named):
                progress("Reading", done / len(named))
                read = partial(_read, source, domain, config)
                if error := take_source(connection, source.label, read, intake_for):
                    outcomes.append(
                        Outcome(source.domain, "failed", source=source.label, error=error)
                    )
            for intake in intakes.values():
                intake.close(connection)
        taken = [intake for intake in intakes.values() if intake.sources]
        idle = [each for each in taken if each.stored and each.status == "unchanged"]
        job = Job(kb, "ingest", config.chosen(JobOptions), progress)
        outcomes += job.learn(each for each in taken if each not in idle)
    outcomes = sorted(outcomes + [each.outcome() for each in idle], key=lambda each: each.domain)
    raise_failures(outcomes)
    return outcomes


def _named(source: Any, domain: str | None) -> _Source:
    if isinstance(source, str | os.PathLike):
        path = os.fspath(source)
        return _Source(
            path, domain or readers.domain_name(path), partial(readers.read_source, path)
        )
    name = domain or ""
    if hasattr(source, "columns"):
        return _Source("the DataFrame", name, partial(readers.read_frame, source, name))
    return _Source("the texts", name, lambda _: [readers.read_texts(source, name)])


def _read(source: _Source, domain: str | None, config: Config) -> list[readers.Export]:
    options = config.chosen(readers.ReadOptions, source.domain)
    if not (domain or options.domain_column) and (source.label == "-" or not source.domain):
        unnamed = "standard input" if source.label == "-" else source.label
        raise LifelongError(f"{unnamed}: name the domain that these reviews belong to")
    return [replace(each, domain=domain or each.domain) for each in source.read(options)]
