"""A topic miner that gets better with every product category it reads.

    import lifelong

    kb = lifelong.KnowledgeBase("lifelong.db")
    kb.ingest("phones.csv")
    kb.topics("phones", sort="cost")

`TopicModel` is the same learner as a scikit-learn estimator. Names are imported on first use, so
that the command line starts quickly.
"""

# ruff: noqa: F403, F405

from importlib import import_module
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from pipelines.api import *
    from pipelines.estimator import TopicModel as TopicModel
else:

    def __getattr__(name: str) -> object:
        if name == "TopicModel":  # not in __all__, since it needs an extra
            return import_module("pipelines.estimator").TopicModel
        if name in __all__:
            return getattr(import_module("pipelines.api"), name)
        raise AttributeError(f"module 'lifelong' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
