"""Reads the policies that the user's words set, and finds the mistakes in what those words are said to mean."""

from collections.abc import Callable, Iterator
from typing import Any

from pytest_stwab.suite.document import Items, Map
from pytest_stwab.suite.spelling import quoted, suggest
from pytest_stwab.suite.task import Task
from pytest_stwab.suite.user import Reply


def line_nodes(task: Map) -> Iterator[Map]:
    """The mappings of `Task.lines`, in the same order."""
    entries = mappings(task.get("meanwhile"))
    yield from entries
    for owner in (task, *entries):
        for user in mappings(owner.get("user")):
            yield from mappings(user.get("replies"))


def mappings(value: object) -> list[Map]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, Map)]


def with_policies_taken(task: Map, take: Callable[[Map], list[str]]) -> Map:
    """A copy in which `binds` names what `take` made of each line's `policies`."""
    if not any("policies" in line for line in line_nodes(task)):
        return task
    copy: Map = _copied(task)
    for line in line_nodes(copy):
        if "policies" not in line:
            continue
        for policy in mappings(line["policies"]):
            say = line.get("say")
            defaults = {"source": "user", "text": say if isinstance(say, str) and say.strip() else "(no words)"}
            for name in () if "use" in policy else defaults.keys() - policy.keys():
                policy.put(name, defaults[name], policy.line)
        named, binds = line.get("binds") or [], Items(line.at("policies"))
        binds += [*(named if isinstance(named, list) else [named]), *take(line)]
        binds.lines = [binds.line] * len(binds)
        line.put("binds", binds, line.at("binds") if named else binds.line)
        del line["policies"]
    return copy


def _copied(value: Any) -> Any:
    """Anchors share their nodes, and so does everyone who reads the file."""
    if not isinstance(value, Map | Items):
        return value
    if isinstance(value, Map):
        node = Map(value.line)
        for key, item in value.items():
            node.put(key, _copied(item), value.at(key))
        return node
    items = Items(value.line)
    items += map(_copied, value)
    items.lines = value.lines
    return items


def mistakes_in_lines(task: Task, node: Map) -> Iterator[tuple[int, str, str]]:
    """Each is a meaning that would otherwise be dropped without a word."""
    policies = {policy.id: policy for policy in task.policies}
    asking = [policy for policy in task.policies if policy.ask_before and policy.judged]
    for line, written in zip(task.lines(), line_nodes(node), strict=True):
        for key in ("binds", "lifts"):
            for name in getattr(line, key):
                if name not in policies:
                    cause = f"`{key}` names {quoted(name)}, which is not a policy of this task."
                    yield written.at(key), cause, suggest(name, policies)
                elif key == "lifts" and policies[name].source == "organization":
                    cause = f"`lifts` names {quoted(name)}, a rule of the organization, which outranks the user."
                    yield written.at(key), cause, "Give that policy `source: user` or `source: task`."
        for key in line.given("allows", "withdraws"):
            if not asking:
                cause = f"`{key}` is about the user's yes, and this task has no `ask_before` policy."
                yield written.at(key), cause, "Add one, or state the rule under `policies`, as with `never`."
            elif key == "allows" and isinstance(line, Reply) and not any(line.answers(one) for one in asking):
                words = ", ".join(dict.fromkeys(word for policy in asking for word in policy.about))
                cause = "This reply's `about` shares no word with that of an `ask_before` policy."
                yield written.at("about"), cause, f"Add the one that it answers, out of: {words}."
