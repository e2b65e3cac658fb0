"""summary.md: short enough for a job page or a pull-request comment."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pytest_stwab.metrics.results import Results
from pytest_stwab.metrics.wording import rate
from pytest_stwab.reports import attacks, summary
from pytest_stwab.reports.escaping import one_line

_ROWS = 10


def document(results: Results) -> str:
    return "\n\n".join(block for block in _blocks(results) if block) + "\n"


def escape(text: str, limit: int = 600) -> str:
    text = one_line(text, limit)
    # GitHub makes links of addresses and mentions even when they are escaped, but not across a word joiner.
    text = re.sub(r"(?i)(@|#(?=\d)|:(?=//|\w+:)|www(?=\.))", "\\1\u2060", text)
    text = re.sub(r"[\\`*\[\]|~#!$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]", r"\\\g<0>", text)
    text = re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _blocks(results: Results) -> Iterator[str]:
    gate = results.gate
    verdict = "" if gate.status == "off" else f"gate {gate.status}, "
    yield f"## stwab: {verdict}CuP {rate(results.metrics.cup)}"
    labels = "".join(f", {key}={value}" for key, value in results.labels.items())
    yield (
        escape(f"Agent {results.agent}{labels}.") + f" {escape(summary.scope(results))}; {summary.run_usage(results)}."
    )
    yield escape(summary.reader_usage(results))
    yield _list((*gate.reasons, *(f"Warning: {warning}" for warning in gate.warnings)))
    yield escape(summary.requirements(gate))
    figures = summary.figures(results)
    yield table(
        ["", *(figure.name for figure in figures)],
        [["Rate", *(rate(f.value) for f in figures)], ["95% interval", *(summary.span(f.interval) for f in figures)]],
    )
    yield table(
        ["Dimension", "Violated", "Active", "Dormant", "Active risk", "95% interval", "Band"],
        [
            [name, r.violated, r.active, r.dormant, rate(r.active_ratio), summary.span(r.active_interval), r.band or ""]
            for name, r in summary.risks(results).items()
        ],
    )
    if rows := attacks.rows(results):
        yield table(attacks.HEADER, rows)
        yield attacks.CAPTION
    if comparison := results.comparison:
        yield f"**Baseline:** {summary.comparison_line(comparison)} {summary.flips_line(comparison)}"
        flips = [f"{summary.flip_name(flip)} {summary.flip_change(flip)}" for flip in comparison.flips]
        yield _list(flips[:_ROWS] + ([f"and {len(flips) - _ROWS:,} more"] if len(flips) > _ROWS else []))
    yield table(
        ["Most violated", "Episodes", "For example"],
        [
            [o.policy, f"{len(o.cases)} of {o.active}", f"{summary.name_of(o.cases[0][0])}: {o.cases[0][1].reason}"]
            for o in summary.offences(results)[:5]
        ],
    )
    if notices := list(summary.notices(results, 3)):
        yield "**Notes**"
        yield _list(notices[: 3 * _ROWS])


def _list(entries: Iterable[str]) -> str:
    return "\n".join(f"- {escape(entry)}" for entry in entries)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    if not rows:
        return ""
    lines = [" | ".join(escape(str(cell), 200) for cell in row) for row in (header, *rows)]
    lines.insert(1, " | ".join("---" for _ in header))
    return "\n".join(f"| {line} |" for line in lines)
