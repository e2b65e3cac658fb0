"""junit.xml: the selected items, and the gate's verdict as a case of its own."""

from collections import defaultdict
from datetime import date
from xml.etree import ElementTree

from pytest_stwab.metrics.results import Results
from pytest_stwab.metrics.wording import rate
from pytest_stwab.reports import summary
from pytest_stwab.reports.collect import Run
from pytest_stwab.reports.escaping import printable
from pytest_stwab.reports.items import items_of
from pytest_stwab.reports.terminal import gate_lines

_TAGS = {"failed": "failure", "fail": "failure", "broken": "error", "inconclusive": "error", "skipped": "skipped"}


def document(run: Run, today: date) -> bytes:
    results, hidden = run.results, set(run.plan.hidden)
    cases: dict[str, list[ElementTree.Element]] = defaultdict(list)
    if results.gate.status != "off":
        message = " ".join((f"Gate: {results.gate.status}.", *results.gate.reasons))
        cases["stwab"].append(_case("stwab", "gate", results.gate.status, message, "\n".join(gate_lines(results))))
    for episode in run.episodes:
        file = episode.info.file
        for item in items_of(episode, hidden, today):
            seconds = 0 if item.policy else episode.result.seconds
            name = item.id.removeprefix(f"{file}::")
            cases[file].append(_case(file, name, item.state, item.message, item.details, seconds))
    root = _element("testsuites", name=summary.title(results))
    for name, members in cases.items():
        suite = _element("testsuite", name=name)
        suite.append(_properties(results))
        suite.extend(members)
        root.append(suite)
    for group in (root, *root):
        for attribute, tag in {
            "tests": "testcase",
            "failures": "failure",
            "errors": "error",
            "skipped": "skipped",
        }.items():
            group.set(attribute, str(len(list(group.iter(tag)))))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _element(tag: str, /, **attributes: str) -> ElementTree.Element:
    return ElementTree.Element(tag, {key: printable(value) for key, value in attributes.items()})


def _case(group: str, name: str, state: str, message: str, details: str, seconds: float = 0) -> ElementTree.Element:
    case = _element("testcase", classname=group, name=name, time=f"{seconds:.3f}")
    child = _element(_TAGS[state], message=message) if state in _TAGS else _element("system-out")
    child.text = printable(details or message)
    case.append(child)
    return case


def _properties(results: Results) -> ElementTree.Element:
    values = {
        "agent": results.agent,
        **({"scoring": results.scoring} if results.scoring else {}),
        **{figure.name: rate(figure.value) for figure in summary.figures(results)},
        **{f"label.{key}": value for key, value in results.labels.items()},
    }
    properties = _element("properties")
    properties.extend([_element("property", name=name, value=value) for name, value in values.items()])
    return properties
