"""A topic miner that gets better with every product category it reads.

    import lifelong

    kb = lifelong.KnowledgeBase("lifelong.db")
    kb.ingest("phones.csv")
    kb.topics("phones", sort="cost")

`TopicModel` is the same learner as a scikit-learn estimator. Names are imported on first use, so
that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pipelines.api import *  # noqa: F403
    from pipelines.estimator import TopicModel as TopicModel
else:

    def __getattr__(name: str) -> object:
        if name == "TopicModel":  # apart from the rest, since it needs an extra
            return import_module("pipelines.estimator").TopicModel
        # Python looks for submodules here too, and they must not load the API.
        if name[:1].isupper() or name in ("load_config", "__all__"):
            api = import_module("pipelines.api")
            if name in (*api.__all__, "__all__"):
                return getattr(api, name)
        raise AttributeError(f"module 'lifelong' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
