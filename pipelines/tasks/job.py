"""One command's learning: its domains go in waves, in name order, and each wave lands whole."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from kb import journal
from kb.database import KnowledgeBase
from kb.rows import now
from lifelong.errors import LifelongError
from pipelines.config import JobOptions
from pipelines.memory import release_memory
from pipelines.tasks.intake import Intake
from pipelines.tasks.outcomes import OnProgress, Outcome

if TYPE_CHECKING:
    from datetime import datetime

    from sqlalchemy import Connection

    from pipelines.tasks.pending import Pending

WAVE_SIZE = 64
"""Fixed, so that results do not depend on the cores. Large, since a domain can learn only from
its own wave and earlier ones."""


@dataclass
class Job:
    """The caller holds the knowledge base for as long as it uses the job."""

    kb: KnowledgeBase
    command: str
    options: JobOptions
    progress: OnProgress
    started: "datetime" = field(default_factory=now)
    _id: int | None = None

    def learn(self, intakes: Iterable[Intake]) -> list[Outcome]:
        """Learn and store every one of the domains. One that is refused fails alone."""
        queue = sorted(intakes, key=lambda intake: intake.name)
        if not queue:
            return []
        reviews = sum(intake.total for intake in queue)
        release_memory(reviews)  # first, or the imports would settle in the gaps that reading left
        from pipelines.tasks.snapshot import take_snapshot
        from pipelines.tasks.storing import store_wave
        from pipelines.tasks.wave import learn_wave
        from pipelines.tasks.workers import open_workers

        outcomes: list[Outcome] = []
        ready = self._prepared(queue, outcomes)
        members: list[Pending] = []
        with open_workers(self.options) as workers:
            while members := members + list(islice(ready, WAVE_SIZE - len(members))):
                with self.kb.read(missing_ok=True) as connection:
                    snapshot = take_snapshot(connection, members)
                release_memory(reviews)
                wave = learn_wave(snapshot, workers, self.progress)
                if wave.refused:  # the others may have learned from its draft, so they start again
                    refused = [m.intake for m in members if m.name in wave.refused]
                    outcomes += [_refusal(each, wave.refused[each.name]) for each in refused]
                    members = [m for m in members if m.name not in wave.refused]
                    continue
                self.progress("Storing", 1)
                release_memory(reviews)
                with self.kb.write(create=True) as connection:
                    outcomes += store_wave(connection, self.id(connection), wave)
                members = []
        return outcomes

    def id(self, connection: "Connection") -> int:
        """The job is recorded by its first write, so one that changes nothing leaves no trace."""
        if self._id is None:
            self._id = journal.add_job(connection, self.command, self.started)
        return self._id

    def _prepared(self, queue: list[Intake], refusals: list[Outcome]) -> Iterator["Pending"]:
        from pipelines.tasks.pending import prepare

        for done, intake in enumerate(queue):
            self.progress("Tokenising", done / len(queue))
            with self.kb.read(missing_ok=True) as connection:
                try:
                    pending = prepare(connection, intake, self.options.threads)
                except LifelongError as error:
                    refusals.append(_refusal(intake, error))
                    continue
            yield pending


def _refusal(intake: Intake, error: LifelongError) -> Outcome:
    source = intake.sources[0] if len(intake.sources) == 1 else None
    return intake.outcome(status="failed", source=source, error=f"{source or intake.name}: {error}")
