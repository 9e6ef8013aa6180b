"""One module for each `keyphrases` command."""

from pipelines.cli.groups import CommandFolder

command = CommandFolder(
    __name__, name="keyphrases", help="Learn to tag texts with phrases, and tag reviews."
)
