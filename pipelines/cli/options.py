"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias, get_args

import click

from lifelong.settings import MAX_SPARSITY, MAX_TOPICS, MIN_TOPICS, MODELS, USUAL_TOPICS, Settings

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


def _choices(setting: str) -> "click.Choice[str]":
    return click.Choice(get_args(Settings.__annotations__[setting]))


jobs_option = click.option(
    "--jobs", metavar="N", type=click.IntRange(1), help="Threads to use.  [default: all cores]"
)


def device_option(default: str | None = "auto") -> Callable[[Command], Command]:
    meaning = "Where networks run.  [default: auto]"
    return click.option("--device", type=_choices("device"), default=default, help=meaning)


def _sentence_model(context: click.Context, option: click.Parameter, value: str | None) -> object:
    """The setting is stored, and a later command may run in another folder."""
    return str(Path(value).resolve()) if value and Path(value).is_dir() else value


def learning_options(command: Command) -> Command:
    """Give a command the argument `learning`: a dict of the `Settings` fields that were given."""

    @click.option("--model", type=click.Choice(MODELS), help=f"[default: {MODELS[0]}]")
    @click.option(
        "--topics",
        metavar="N|auto",
        callback=_topic_count,
        help=f"How many topics.  [default: {USUAL_TOPICS}, or fewer for little text]",
    )
    @click.option(
        "--sweeps", metavar="N", type=click.IntRange(1), help="Exactly N Gibbs sweeps, or epochs."
    )
    @click.option("--seed", metavar="N", type=click.IntRange(0, 2**63 - 1), help="[default: 0]")
    @click.option(
        "--transfer/--no-transfer",
        default=None,
        help="Whether to learn from other domains.  [default: transfer]",
    )
    @click.option(
        "--construction",
        type=_choices("construction"),
        help="ntm: softmax, or plain or recurrent stick-breaking.  [default: gsm]",
    )
    @click.option(
        "--sparsity",
        metavar="SHARE",
        type=click.FloatRange(0, MAX_SPARSITY),
        help=f"ntm: the topic-word weights to drive to zero.  [default: {Settings.sparsity}]",
    )
    @click.option(
        "--decoder",
        type=_choices("decoder"),
        help="ecntm: Gaussians, one Gaussian, or no word vectors.  [default: mixture]",
    )
    @click.option(
        "--sentence-model",
        metavar="NAME|FOLDER|none",
        callback=_sentence_model,
        help="ecntm: the Sentence-BERT model.  [default: a multilingual MiniLM]",
    )
    @device_option(None)
    @wraps(command)
    def wrapped(**arguments: Any) -> None:
        names = (each.name for each in fields(Settings))
        given = {name: value for name in names if (value := arguments.pop(name)) is not None}
        command(learning=given, **arguments)

    return wrapped
