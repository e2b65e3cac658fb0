"""`stwab init`: the files with which a project starts."""

from importlib.resources import files
from pathlib import Path

import click

_FILES = {
    "suites/starter.yaml": "starter.yaml",
    "agent.py": "agent.py.txt",
    ".github/workflows/stwab.yml": "stwab.yml",
}
_NEXT = """
Next:
  pytest --stwab-agent=agent:Agent    runs the starter agent on the starter suite
  stwab lint                          finds mistakes in suites
  stwab check                         proves them with their reference scripts

The workflow runs 5 trials of each task. It needs a CuP of 0.8, no risk above 0.05 and, on a pull request, a baseline
from the main branch. Its first lines say how to change that."""


@click.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Write a starter suite, an agent and a CI workflow. Overwrites nothing."""
    for name, template in _FILES.items():
        path = folder / name
        text = files(__package__).joinpath("templates", template).read_bytes()
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.write(text)
        except FileExistsError:
            click.echo(f"kept   {path} (it was there already)")
        else:
            click.echo(f"wrote  {path}")
    click.echo(_NEXT)
