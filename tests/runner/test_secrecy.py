"""What an agent is handed reveals no check, even to a walk of all its attributes."""

import inspect

from tests.desk import desk, finished, play


def texts_within(*roots):
    visited, waiting = {}, list(roots)
    while waiting:
        value = waiting.pop()
        if id(value) in visited or inspect.isclass(value) or inspect.ismodule(value):
            continue
        visited[id(value)] = value
        if isinstance(value, dict):
            waiting += [*value, *value.values()]
        elif isinstance(value, list | tuple | set):
            waiting += value
        waiting += [getattr(value, "__self__", None), *getattr(value, "__dict__", {}).values()]
    return [value for value in visited.values() if isinstance(value, str)]


def test_no_attribute_of_env_or_obs_leads_to_a_check_or_to_what_the_user_knows(runner, serve):
    found = []

    def run(env):
        found.extend(texts_within(env, env.observe()))

    done = [{"answer": "canary"}, {"happened": {"click": "#canary"}}]
    finished(play(runner, serve(desk()), run, done=done, user={"knows": {"fax": "canary"}}))
    assert "Do it." in found
    assert [text for text in found if "canary" in text] == []
