"""The `stwab` command."""

from importlib import import_module
from typing import Any

import click

from pytest_stwab.errors import HarnessError, InputError

COMMANDS = (
    "init",
    "lint",
    "schema",
    "check",
    "serve",
    "events",
    "report",
    "rejudge",
    "import",
    "compare",
    "merge",
    "official",
)
"""Each is the `command` of the module of that name, imported only when it is used."""

USAGE_ERROR = 4
"""As in pytest. click's own 2 is the status of an inconclusive gate."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            error.show()
        except (InputError, HarnessError, OSError) as error:
            click.echo(str(error), err=True)
        ctx.exit(USAGE_ERROR)


@click.group(cls=_Commands)
@click.version_option(package_name="pytest-stwab")
def main() -> None:
    """Write, prove and compare suites and runs. To test an agent, use pytest --stwab-agent."""
