"""Commands that are found by file name and imported only when used."""

import pkgutil
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click


class CommandFolder(click.Group):
    """The commands of a package: each module's `command`, under the module's name."""

    def __init__(self, package: str, **options: Any) -> None:
        super().__init__(**options)
        self.package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        folder = import_module(self.package).__path__
        return sorted(module.name for module in pkgutil.iter_modules(folder))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name not in names:
            if (near := get_close_matches(cmd_name, names, 1)) and not ctx.resilient_parsing:
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {near[0]!r}?")
            return None
        command: click.Command = import_module(f"{self.package}.{cmd_name}").command
        command.name = cmd_name
        return command
