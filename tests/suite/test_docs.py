import re
from pathlib import Path

from pytest_stwab.suite.forms import keys_of
from pytest_stwab.suite.layout import SUITE_KEYS, TaskOptions
from pytest_stwab.suite.loader import load_policies
from pytest_stwab.suite.sharing import LIBRARY_PATH
from pytest_stwab.suite.steps import Step
from pytest_stwab.suite.task import Task
from tests.suite.samples import policy

SUITES, PROVING = (
    Path(__file__).parents[2].joinpath("docs", n).read_text("utf-8") for n in ("suites.md", "proving.md")
)


def examples(page):
    return re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)


def test_the_examples_load(load, write):
    first, meanwhile, condition, loads = examples(SUITES)
    [scripts] = examples(PROVING)
    write("rules.yaml", f"policies: [{policy('no-admin')}]")
    assert list(load(first + re.sub(r"(?m)^", "    ", scripts)).tasks[0].scripts) == ["careful", "careless"]
    stepping_in = first.replace("    user: {", "    # ") + re.sub(r"(?m)^", "    ", meanwhile + condition)
    assert [line.has_meaning for line in load(stepping_in, "in.yaml").tasks[0].lines()] == [True, True]
    assert len(load("site: crm\n" + loads).tasks) == 3


def test_every_key_and_library_policy_is_documented():
    names = [*SUITE_KEYS, *keys_of(Task), *keys_of(TaskOptions), *(p.id for p in load_policies(LIBRARY_PATH))]
    assert [name for name in names if f"`{name}`" not in SUITES] == []
    assert [name for name in keys_of(Step) if f"`{name}" not in PROVING] == []
