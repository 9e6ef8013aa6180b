"""Several models on the same stored text, side by side."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, Literal

from kb.database import KnowledgeBase
from kb.domains import find_domain, stored_domains
from lifelong.errors import LifelongError
from lifelong.metrics.splits import HELD_OUT
from lifelong.settings import GIBBS_MODELS, Settings
from pipelines.config import JobOptions
from pipelines.evaluation.evaluate import chosen_domains
from pipelines.evaluation.plot import plot_page
from pipelines.outputs import check_not_the_base, writing
from pipelines.tasks.outcomes import OnProgress, unwatched
from pipelines.tasks.workers import open_workers

if TYPE_CHECKING:
    from pipelines.evaluation.refit import Refitted, Split

_AVERAGED = ("umass", "npmi", "diversity", "perplexity", "gain", "held_out_npmi")
_SUMMED = ("held_out_reviews", "seconds")


@dataclass(frozen=True)
class Comparison:
    model: str
    round: int
    """0 is the model without transfer."""
    domain: str | None
    """None for all the domains: their mean scores and their total time."""
    umass: float
    npmi: float
    diversity: float
    perplexity: float | None
    gain: float | None
    held_out_npmi: float | None
    held_out_reviews: int
    seconds: float
    """Spent on learning up to this round. Drafting priors and training vectors are not counted."""


def compare(
    kb: KnowledgeBase,
    *domains: str,
    models: Sequence[str] = GIBBS_MODELS,
    rounds: int = 1,
    held_out: float = HELD_OUT,
    by: Literal["model", "round", "domain"] = "model",
    plot: str | Path | None = None,
    jobs: int | None = None,
    progress: OnProgress = unwatched,
    **options: Any,
) -> list[Comparison]:
    """Learn the named domains, or all, with each model. The knowledge base is not changed.

    `held_out` is the share of reviews kept back for scoring. `by` gives a row for each model's last
    round, for each round, or for each round and domain. `plot` names an HTML file for the scores by
    round. `options`, such as `topics` or `seed`, replace what each domain was learned with.
    """
    from pipelines.evaluation.refit import Split

    changes: dict[str, Any] = {"transfer": True} | {
        k: value for k, value in options.items() if value is not None
    }
    models = list(dict.fromkeys([models] if isinstance(models, str) else models))
    for model in models:
        Settings(model, **changes)
    if not (models and rounds >= 1 and 0 <= held_out < 1 and by in ("model", "round", "domain")):
        raise LifelongError(
            "compare needs a model, at least one round, a held-out share from 0 to below 1, "
            "and rows by model, round or domain"
        )
    with kb.read() as connection:
        named = (find_domain(connection, name).name for name in domains)
        names = chosen_domains(kb, named, stored_domains(connection))
        split = Split.of(connection, held_out, names, [changes | {"model": m} for m in models])
    if plot:
        check_not_the_base(kb, Path(plot))
    learnable = split.learnable(names, changes)
    if not (names := [name for name in names if name in learnable]):
        raise LifelongError("too little text to compare models on; ask for fewer topics")

    rows = []
    with open_workers(JobOptions(jobs=jobs)) as workers:
        for model in models:
            settings = {name: replace(each, model=model) for name, each in learnable.items()}
            fits = split.refit(names, settings, rounds, workers, _named(progress, model))
            rows += [_scored(model, fit, split) for fit in fits]
    by_round = _over_domains(rows)
    if plot:
        with writing(Path(plot)) as stream:
            stream.write(plot_page([vars(row) for row in by_round], len(names)))
    last = {row.model: row for row in by_round}
    return {"model": list(last.values()), "round": by_round, "domain": rows}[by]


def _named(progress: OnProgress, model: str) -> OnProgress:
    return lambda step, done: progress(f"{model}: {step.lower()}", done)


def _scored(model: str, fit: "Refitted", split: "Split") -> Comparison:
    from lifelong.metrics.quality import on_own_text, on_unseen_text

    part = split.parts[fit.domain]
    scores = vars(on_own_text(fit.topics, part.training))
    scores = scores | vars(on_unseen_text(fit.topics, part.held_out))
    return Comparison(model, fit.round, fit.domain, **scores, seconds=fit.seconds)


def _over_domains(rows: Iterable[Comparison]) -> list[Comparison]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.model, row.round].append(vars(row))
    merged = []
    for (model, number), group in groups.items():
        known = {key: [row[key] for row in group if row[key] is not None] for key in _AVERAGED}
        scores: dict[str, Any] = {key: fmean(v) if v else None for key, v in known.items()}
        scores |= {key: sum(row[key] for row in group) for key in _SUMMED}
        merged.append(Comparison(model, number, None, **scores))
    return merged
