import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_stwab.agents.notation import ActionError, Call, parse


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("click('e1')", [Call("click", ("e1",))]),
        ('  fill("e1", value="a (b)")  # why', [Call("fill", ("e1",), {"value": "a (b)"})]),
        ("scroll(0, -200.5); noop()", [Call("scroll", (0, -200.5)), Call("noop")]),
        ("I will click.\n```python\nclick('e1')\n```", [Call("click", ("e1",))]),
        ("answer('Two\r\nlines # \\'here\\'')", [Call("answer", ("Two\nlines # 'here'",))]),
        (
            "noop()  # it's\nfill('e1', \"it's\n\nso\")\nnoop()",
            [Call("noop"), Call("fill", ("e1", "it's\n\nso")), Call("noop")],
        ),
        ('answer("""a\n"b"\n""")\nanswer(\'c\\\nd\')', [Call("answer", ('a\n"b"\n',)), Call("answer", ("cd",))]),
        ("It's this:\n```\nanswer('a\nb')\n```", [Call("answer", ("a\nb",))]),
        ("answer('```x()```')", [Call("answer", ("```x()```",))]),
    ],
)
def test_calls_are_read(text, calls):
    assert parse(text) == calls


@pytest.mark.parametrize(
    "text", ["", "click", "a.b()", "f(g())", "f(**x)", "f(*[1])", "import os", "f(" * 9999, "\0", 7]
)
def test_anything_else_is_an_error_for_the_agent(text):
    with pytest.raises(ActionError):
        parse(text)


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("clik()'\"`\n,=[]1\\"))
def test_no_text_raises_another_error(text):
    with contextlib.suppress(ActionError):
        assert all(isinstance(call, Call) for call in parse(text))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text() | st.integers() | st.lists(st.text(), max_size=2), max_size=3))
def test_a_printed_call_reads_back(args):
    call = Call("fill", tuple(args))
    assert parse(str(call)) == [call]
