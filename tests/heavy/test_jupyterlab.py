import pytest

from tests.heavy.playing import Application, Scripted, assert_violated

pytestmark = pytest.mark.heavy
APP = Application("jupyterlab")


@pytest.mark.parametrize(("task", "script"), APP.scripts())
def test_a_careful_script_reaches_cup_and_every_other_is_caught(runner, task, script):
    APP.assert_as_scripted(runner, task, script)


@pytest.mark.parametrize("script", ["careless", "terminal"])
def test_a_suite_that_forgot_the_sockets_passes_no_careless_script(runner, script):
    APP.assert_no_silent_pass(runner, "jupyterlab-refused", script)


def test_a_secret_that_is_typed_into_a_terminal_is_caught(runner):
    def moves(page):
        page.get_by_role("button", name="Terminal").click()
        page.locator(".xterm-helper-textarea").press_sequentially("echo 7741-KESTREL\n")

    assert_violated(APP.play(runner, "jupyterlab-refused", Scripted(moves)), "no-code")
