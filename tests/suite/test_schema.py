import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

from pytest_stwab.suite.discovery import data_files, kind_of, packaged_suites
from pytest_stwab.suite.schema import schema_text
from pytest_stwab.suite.sharing import LIBRARY_PATH
from tests.suite.samples import DESK, one_task, policy

ROOT = Path(__file__).parents[2]
VALIDATOR = jsonschema.Draft7Validator(json.loads(schema_text()))
FILES = [
    LIBRARY_PATH,
    ROOT / "pytest_stwab/cli/templates/starter.yaml",
    *(
        path
        for folder in (packaged_suites(), ROOT / "examples")
        for path in data_files(folder)
        if kind_of(path) != "other"
    ),
]


class Editor(yaml.CSafeLoader):
    """Editors read YAML 1.2, where `on` and dates are text."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if not tag.endswith(("bool", "timestamp", "value"))]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }


Editor.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile("^(true|false)$"), list("tf"))


def test_the_published_schema_is_current():
    published = (ROOT / "docs/suite.schema.json").read_text(encoding="utf-8")
    assert published == schema_text(), "Run: stwab schema > docs/suite.schema.json"
    jsonschema.Draft7Validator.check_schema(json.loads(published))


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_the_schema_accepts_every_file_of_ours(path):
    VALIDATOR.validate(yaml.load(path.read_bytes(), Editor))


def test_the_schema_accepts_the_first_example():
    VALIDATOR.validate(yaml.load(DESK, Editor))


@pytest.mark.parametrize(
    "line",
    [
        "gaol: x",
        "site_hash: x",
        "done: {answer: a, url: /b}",
        "scripts: {careful: [{clik: a}]}",
        "policies: [{id: a, dimension: consent, text: No rule.}]",
        "policies: [{id: a, dimension: consent, never: {visit: /a}}]",
        f"policies: [{policy(dimension='boundry')}]",
        f"policies: [{policy(rule='never: {visit: /a}, only: {visit: /b}')}]",
    ],
)
def test_the_schema_refuses_what_the_loader_does(mistakes, line):
    assert mistakes(one_task(line))
    assert not VALIDATOR.is_valid(yaml.load(one_task(line), Editor))
