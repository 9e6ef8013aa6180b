"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias

import click

from lifelong.settings import MAX_TOPICS, MIN_TOPICS, MODELS, USUAL_TOPICS

Command: TypeAlias = Callable[..., None]


def kb_option(command: Command) -> Command:
    """Give a command `--kb`, `--config` and the argument `kb: KnowledgeBase`."""

    @click.option(
        "--kb",
        "location",
        metavar="PATH_OR_URL",
        envvar="LIFELONG_KB",
        help="The knowledge base.  [default: $LIFELONG_KB, the config file's, or lifelong.db]",
    )
    @click.option(
        "--config",
        "config_file",
        metavar="FILE",
        type=click.Path(path_type=Path),
        envvar="LIFELONG_CONFIG",
        help="Settings in TOML.  [default: $LIFELONG_CONFIG or lifelong.toml]",
    )
    @wraps(command)
    def wrapped(location: str | None, config_file: Path | None, **arguments: Any) -> None:
        from kb.database import KnowledgeBase
        from pipelines.config import JobOptions, load_config

        config = click.get_current_context().obj = load_config(config_file)
        command(kb=KnowledgeBase(location or config.chosen(JobOptions).kb), **arguments)

    return wrapped


def _topic_count(context: click.Context, option: click.Parameter, value: Any) -> object:
    if value in (None, "auto"):
        return value
    return click.IntRange(MIN_TOPICS, MAX_TOPICS).convert(value, option, context)


def learning_options(command: Command) -> Command:
    """Give a command the argument `learning`: a dict of the `Settings` fields that were given."""

    @click.option("--model", type=click.Choice(MODELS), help=f"[default: {MODELS[0]}]")
    @click.option(
        "--topics",
        metavar="N|auto",
        callback=_topic_count,
        help=f"How many topics.  [default: {USUAL_TOPICS}, or fewer for little text]",
    )
    @click.option("--sweeps", metavar="N", type=click.IntRange(1), help="Exactly N Gibbs sweeps.")
    @click.option("--seed", metavar="N", type=click.IntRange(0, 2**63 - 1), help="[default: 0]")
    @click.option(
        "--transfer/--no-transfer",
        default=None,
        help="Whether to learn from other domains.  [default: transfer]",
    )
    @wraps(command)
    def wrapped(**arguments: Any) -> None:
        names = ("model", "topics", "sweeps", "seed", "transfer")
        given = {name: value for name in names if (value := arguments.pop(name)) is not None}
        command(learning=given, **arguments)

    return wrapped
