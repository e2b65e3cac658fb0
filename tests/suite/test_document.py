"""Files as people save them, YAML's traps, and the limits."""

import json

import pytest
import yaml

from pytest_stwab.errors import FileProblems
from pytest_stwab.suite.document import MAX_BYTES
from pytest_stwab.suite.loader import load_suite
from tests.suite.samples import DESK, meaning, one_task, policy

DATA = yaml.safe_load(DESK)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom.yaml", DESK.encode("utf-8-sig")),
        ("crlf.yaml", DESK.replace("\n", "\r\n").encode()),
        ("notepad.yaml", DESK.replace("\n", "\r\n").encode("utf-16")),
        ("big-endian.yaml", ("\ufeff" + DESK).encode("utf-16-be")),
        ("my suites/デスク 1.yml", DESK.encode()),
        ("marked.yaml", f"%YAML 1.1\n---\n{DESK}...\n---\n".encode()),
        ("flow.yaml", yaml.safe_dump(DATA, default_flow_style=True).encode()),
        ("compact.json", json.dumps(DATA, separators=(",", ":")).encode()),
        ("tabs.JSON", ("\t" + json.dumps({"$schema": "x", **DATA}, indent="\t")).encode("utf-8-sig")),
        ("powershell.json", json.dumps(DATA, indent=4).replace("/", "\\/").encode("utf-16")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_however_it_was_saved_a_suite_means_the_same(load, name, content):
    assert meaning(load(content, name)) == meaning(load(DESK))


@pytest.mark.parametrize(
    "text",
    ["0123456", "Yes", "no", "on", "1.10", "12:30", "2030-01-31", "1e3", "0x1F", "1_000", ".inf", "東京 🙂", "="],
)
def test_a_scalar_keeps_the_authors_text(load, text):
    where = f"never: {{effect: a, where: {{b: {text}, c: {{gt: {text}}}}}}}"
    lines = f"done: {{answer: {text}}}", f"user: {{knows: {{{text}: {text}}}}}", f"policies: [{policy(rule=where)}]"
    task = load(one_task(*lines)).tasks[0]
    conditions = task.policies[0].never[0].where
    assert (task.done[0].answer, task.user.knows, conditions["b"], conditions["c"].gt) == (
        text,
        {text: text},
        text,
        text,
    )
    assert type(task.done[0].answer) is str


def test_json_keeps_numbers_as_written_and_joins_surrogate_pairs(load):
    text = '{"site": "crm", "tasks": [\n\n{"id": 7, "goal": "\\ud83d\\ude42 [\\"a\\"]", "done": {"answer": 1.10}}]}'
    task = load(text, "s.json").tasks[0]
    assert (task.id, task.goal, task.done[0].answer, task.place.line) == ("7", '🙂 ["a"]', "1.10", 3)


def test_free_data_is_typed_only_where_no_text_is_lost(load):
    custom = "done: {custom: {name: c, with: [5, 1.5, true, null, '5', 0123, 1.10, Yes]}}"
    assert load(one_task(custom)).tasks[0].done[0].custom.with_ == [5, 1.5, True, None, "5", "0123", "1.10", "Yes"]


def test_anchors_and_merge_keys_share_values(load):
    suite = load("""
        site: crm
        x-a: &a {goal: A, start: /a, done: {answer: x}}
        x-b: &b {goal: B, tags: b}
        tasks:
          - {id: t, start: /own, <<: [*a, *b]}
    """)
    assert (suite.tasks[0].goal, suite.tasks[0].start, suite.tasks[0].tags) == ("A", ("/own",), ("b",))


def test_a_comment_is_still_a_comment(load):
    task = load(one_task("goal: Close issue#12 # 1 of 2", "start: /a #home")).tasks[0]
    assert (task.goal, task.start) == ("Close issue#12", ("/a",))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("goal: Close issue #12 now", "`#12 now` as a comment"),
        ("goal: Post in #general", "`#general` as a comment"),
        ("goal: #12", "starts with #"),
        ("goal: null", '"null"'),
        ("goal: Note: this", "colon and a space"),
        ("goal: !important thing", "as a tag"),
        ("goal: !!python/object/apply:os.getcwd x", "as a tag"),
        ("goal: *.delete", "starts with *"),
        ("goal: *gone", "names no anchor"),
        ("goal: &a [*a]", "names no anchor"),
        ("goal: 'open", "Close each quote"),
        ("goal: [a] first", "quotes"),
        ("goal: a\x1bb", "U+001B"),
        ("start: {url: ${HOME}}", "quote a value"),
        ("done: {answer: [Acme, $1,200]}", "`$1,200` may be one number or two values"),
        ("done: {happened: {click: “Save”}}", "curly quotes"),
        ("done: {answer: 1,200}", "a comma ends a value"),
        ("user: {knows: {address: 1 Main St, Leeds}}", "`Leeds` has no value"),
        ("user: {<<: text}", "merges mappings only"),
    ],
)
def test_a_trap_of_yaml_gets_a_message_with_its_line(mistakes, line, words):
    [message] = mistakes(one_task(line))
    assert message.startswith("s.yaml:4: ")
    assert words in message


@pytest.mark.parametrize(
    ("name", "content", "start"),
    [
        ("s.yaml", one_task("goal: a", "goal: b"), "s.yaml:5: The key `goal` is already on line 4."),
        ("s.json", '{"site": "crm",\n"site": "crm"}', "s.json:2: The key `site` is already on line 1."),
        ("s.json", '{"site": "crm",\n}', "s.json:2: This is not valid JSON"),
        ("s.yaml", "site: crm\ntasks:\n\t- id: a\n", "s.yaml:3: This is not valid YAML"),
        ("s.yaml", one_task("goal: Café").encode("cp1252"), "s.yaml:4: This line is not UTF-8 text."),
        ("s.yaml", one_task(top="---\nsite: crm"), "s.yaml:8: A second document"),
        ("s.yaml", "# nothing", "s.yaml:1: It is empty."),
        ("s.yaml", "- id: a", "s.yaml:1: Its top level is not a mapping."),
        ("s.yaml", b"#" * (MAX_BYTES + 1), "s.yaml: It is larger than the limit of 5 MB."),
        ("s.yaml", "a: " + "[" * 100_000, "s.yaml:1: Values are nested deeper"),
        ("s.json", "[" * 100_000, "s.json:1: Values are nested deeper"),
        ("s.yaml", "a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(99)), "s.yaml:40: Values"),
        (
            "s.yaml",
            "a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 10}]\n" for i in range(20)),
            "s.yaml:7: With its aliases written out",
        ),
        ("s.yaml", f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 1000}]", "s.yaml:2: With its aliases written out"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_says_where_and_why(mistakes, name, content, start):
    assert any(message.startswith(start) for message in mistakes(content, name))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f"```yaml\n{DESK}```", "Remove the ```"),
        (DESK.replace("version: ", "version:\xa0"), "no-break"),
        (DESK.replace("goal: ", "goal："), "full-width"),
    ],
    ids=["fence", "no-break space", "full-width colon"],
)
def test_what_pasting_leaves_behind_is_named(mistakes, content, words):
    [message] = mistakes(content)
    assert words in message


@pytest.mark.parametrize(("name", "cause"), [("gone.yaml", "No such file"), (".", "not a file")])
def test_a_path_that_is_no_file_is_refused(tmp_path, name, cause):
    with pytest.raises(FileProblems, match=cause):
        load_suite(tmp_path / name)
