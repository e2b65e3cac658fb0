"""Runs the measurements, and prints each figure beside its target and the machine's load."""

import os
import platform
import time

import click
import psutil

from benchmarks import episode, memory, outline, parallel, scale, selection, startup
from benchmarks.measuring import Figure

MEASUREMENTS = {
    module.__name__.rpartition(".")[2]: module.measure
    for module in (outline, episode, selection, startup, memory, parallel, scale)
}
_ON_REQUEST = ("parallel", "scale")
_BUSY = 10
"""Percent of the processors that other programs may use in the second before a measurement."""


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(MEASUREMENTS)))
@click.option("--quick", is_flag=True, help="Tiny sizes: shows that the measurements run, and nothing else.")
def main(names: tuple[str, ...], quick: bool) -> None:
    """Measures what the harness costs. With no name, takes every measurement but `parallel` and `scale`."""
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    targets: list[Figure] = []
    for name in names or [name for name in MEASUREMENTS if name not in _ON_REQUEST]:
        used, load, began = psutil.cpu_percent(1), os.getloadavg()[0], time.monotonic()
        warning = ". BUSY: these times are not those of an idle machine" if used > _BUSY else ""
        print(f"\n{name}: load average {load:.1f} and processors {used:.0f}% in use at the start{warning}", flush=True)
        for figure in MEASUREMENTS[name](quick):
            _show(figure._replace(target="") if quick else figure)
            targets += [figure] * bool(figure.target)
        print(f"  took {time.monotonic() - began:.0f} s; load average {os.getloadavg()[0]:.1f} at the end")
    if len(names) != 1 and not quick:
        print("\nAll targets")
        for figure in targets:
            _show(figure)


def _show(figure: Figure) -> None:
    verdict = {True: "met", False: "MISSED", None: "NOT MEASURED"}[figure.met]
    print(
        f"  {figure.name:<68}  {figure.value}" + (f"  [{figure.target}: {verdict}]" if figure.target else ""),
        flush=True,
    )


if __name__ == "__main__":
    main()
