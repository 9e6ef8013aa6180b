"""One module for each `kb` command."""

from pipelines.cli.groups import CommandFolder

command = CommandFolder(
    __name__, name="kb", help="Inspect, curate and maintain the knowledge base."
)
