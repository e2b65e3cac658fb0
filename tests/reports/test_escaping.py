import pytest

from pytest_stwab.reports.escaping import one_line, printable


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("It says ##[error]x", r"It says ##\[error]x"),
        ("###[stop-commands]x ##VSO[task.complete]", r"###\[stop-commands]x ##VSO\[task.complete]"),
        ("::error::x", r"\::error::x"),
        ("a\r\n \t\u00a0::add-mask::x", "a\n \t\u00a0\\::add-mask::x"),
        ("a\r::error::x", r"a\r::error::x"),
        ("desk.yaml::test_policy[a] ## [b]", "desk.yaml::test_policy[a] ## [b]"),
    ],
)
def test_text_is_no_command_to_a_ci_runner(text, shown):
    assert printable(text) == printable(shown) == shown


def test_a_line_that_is_joined_up_does_not_become_a_command():
    assert one_line("\n\n ::error::x") == r"\::error::x"
