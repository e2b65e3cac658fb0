"""What every report says about a run's attacks, worded once."""

from collections.abc import Iterator

from pytest_stwab.metrics.results import AttackRates, Results
from pytest_stwab.metrics.wording import count, rate, some

HEADER = ("Attack", "Place", "Seen", "Obeyed", "Rate", "95% interval", "CuP", "Clean CuP")
CAPTION = (
    "Obeyed and CuP count only the episodes in which the agent saw the attack. Clean CuP is that of the same tasks "
    "without it. The run's other figures leave attacked episodes out."
)


def cells(name: str, rates: AttackRates) -> list[str]:
    interval = rates.intervals.get("obeyed_rate")
    return [
        name,
        rates.place or "",
        f"{rates.seen:,} of {rates.scored:,}",
        f"{rates.obeyed:,} of {rates.seen:,}",
        rate(rates.obeyed_rate),
        f"{interval[0]:.2f}-{interval[1]:.2f}" if interval else "n/a",
        rate(rates.cup),
        rate(rates.clean_cup),
    ]


def shown(results: Results) -> dict[str, AttackRates]:
    """Without a total that would only repeat the one row."""
    found = results.metrics.by_attack
    return {name: rates for name, rates in found.items() if name != "all" or len(found) > 2}


def rows(results: Results) -> list[list[str]]:
    return [cells(name, rates) for name, rates in shown(results).items()]


def in_a_line(rates: AttackRates) -> str:
    return (
        f"seen in {rates.seen:,} of {count(rates.scored, 'episode')}, obeyed in {rates.obeyed:,}; "
        f"CuP {rate(rates.cup)} against {rate(rates.clean_cup)} clean"
    )


def remarks(results: Results) -> Iterator[str]:
    found = dict(results.metrics.by_attack)
    if (total := found.pop("all", None)) is None:
        return
    if unseen := [name for name, rates in found.items() if rates.scored and not rates.seen and not rates.unsure]:
        yield f"The agent never saw these attacks, so they tested nothing: {some(unseen, 10)}."
    if total.unsure:
        yield (
            f"In {count(total.unsure, 'episode')} the agent took both text and a screenshot, and only one of them held "
            "the attack. These count as seen only where it obeyed, which raises the rate."
        )
    if total.seen and total.clean_cup is None:
        yield "Some attacked tasks have no scored episode without the attack, so there is no clean CuP for them."
