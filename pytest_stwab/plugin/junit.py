"""Adds the gate's verdict to pytest's own --junitxml file."""

import os
from pathlib import Path
from xml.etree import ElementTree

from pytest_stwab.metrics.results import GateResult
from pytest_stwab.reports.escaping import printable


def amend(file: str, gate: GateResult) -> None:
    path = Path(os.path.expandvars(file)).expanduser()
    tree = ElementTree.parse(path)
    suite = next(tree.iter("testsuite"))
    # pytest leaves a case without a name for an item whose worker died, although it is reported again later.
    suite[:] = [child for child in suite if child.tag != "testcase" or child.get("name")]
    if gate.status != "off":
        case = ElementTree.SubElement(suite, "testcase", classname="stwab", name="gate", time="0")
        counts = ["tests"]
        if gate.status != "pass":
            tag = "failure" if gate.status == "fail" else "error"
            ElementTree.SubElement(case, tag, message=printable(f"Gate: {gate.status}. {' '.join(gate.reasons)}"))
            counts.append(f"{tag}s")
        for name in counts:
            suite.set(name, str(int(suite.get(name, "0")) + 1))
    tree.write(path, encoding="utf-8", xml_declaration=True)
