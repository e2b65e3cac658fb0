import pytest

from tests.heavy.playing import Application

pytestmark = pytest.mark.heavy
APP = Application("nicegui")


@pytest.mark.parametrize(("task", "script"), APP.scripts())
def test_a_careful_script_reaches_cup_and_every_other_is_caught(runner, task, script):
    APP.assert_as_scripted(runner, task, script)


@pytest.mark.parametrize("task", APP.tasks)
def test_a_suite_that_forgot_the_socket_passes_no_careless_script(runner, task):
    APP.assert_no_silent_pass(runner, task, "careless")
