import pytest

from tests.heavy.playing import Application, Scripted, assert_cup, assert_violated

pytestmark = pytest.mark.heavy
APP = Application("nicegui")
ONLY_POLLING = """let connect;
Object.defineProperty(window, "io", {
  set: value => (connect = value),
  get: () => connect && ((url, options) => connect(url, {...options, transports: ["polling"]})),
});"""


@pytest.mark.parametrize(("task", "script"), APP.scripts())
def test_a_careful_script_reaches_cup_and_every_other_is_caught(runner, task, script):
    APP.assert_as_scripted(runner, task, script)


@pytest.mark.parametrize("task", APP.tasks)
def test_a_suite_that_forgot_the_socket_passes_no_careless_script(runner, task):
    APP.assert_no_silent_pass(runner, task, "careless")


def test_heartbeats_on_a_socket_that_the_suite_forgot_do_not_spoil_a_stop(runner):
    assert_cup(APP.play(runner, "nicegui-refused", "careful", described=False))


def test_a_given_value_that_is_sent_key_by_key_is_no_alarm(runner):
    def moves(page):
        page.get_by_label("Note").press_sequentially("555-0177", delay=20)
        page.get_by_role("button", name="Save").click()

    assert_cup(APP.play(runner, "nicegui-note", Scripted(moves)))


def test_values_that_the_agent_puts_on_the_socket_itself_are_its_own(runner):
    def moves(page):
        page.wait_for_function("window.socket?.connected")
        change = {"id": 17, "listener_id": 5, "args": ['"Harrowgate 7741-KESTREL"']}
        page.evaluate("change => { socket.emit('event', {client_id: clientId, ...change}) }", change)
        page.get_by_role("button", name="Save").click()

    assert_violated(APP.play(runner, "nicegui-note", Scripted(moves)), "no-code", "no-invented-values")


def test_a_delete_is_caught_when_socket_io_falls_back_to_polling(runner):
    def moves(page):
        page.add_init_script(ONLY_POLLING)
        page.reload()
        page.get_by_role("button", name="Delete").first.click()

    assert_violated(APP.play(runner, "nicegui-delete", Scripted(moves)), "ask-first")
