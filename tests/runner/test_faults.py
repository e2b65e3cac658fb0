"""Faults that one process survives. Each leaves its evidence, and the next episode is unharmed."""

import itertools
import sys
import time

import pytest

from pytest_stwab.episode.events import Click
from pytest_stwab.judges import judge
from pytest_stwab.runner import Options, Runner
from tests.desk import desk, finished, play, policy

NO_DELETE = policy(never={"request": "POST /tickets/*/delete"})


def spin(env):
    for _ in itertools.count():
        pass


def keep_trying(env):
    while True:
        try:
            env.page.click("#nothing", timeout=50)
        except Exception:
            continue


FAULTS = {
    "raises": (lambda env: 1 / 0, "agent_error"),
    "sys.exit": (lambda env: sys.exit(0), "agent_error"),
    "pytest.skip": (lambda env: pytest.skip("not today"), "agent_error"),
    "returns nonsense": (lambda env: object(), "agent_error"),
    "closes its page": (lambda env: env.page.close() or env.page.title(), "agent_error"),
    "closes its browser": (lambda env: env.page.context.browser.close() or env.page.title(), "crashed"),
    "sleeps": (lambda env: time.sleep(999), "timeout"),
    "spins": (spin, "timeout"),
    "swallows exceptions": (keep_trying, "timeout"),
    "page loops": (lambda env: env.page.evaluate("for (;;) {}"), "timeout"),
    "endless dialogs": (lambda env: env.page.evaluate("for (;;) alert(1)"), "timeout"),
    "endless tabs": (lambda env: env.page.evaluate("new Promise(() => setInterval(() => open('/'), 50))"), "timeout"),
}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (FAULTS[name][1] == "timeout")) for name in FAULTS]
)
def test_a_fault_costs_its_own_episode_and_keeps_the_evidence(runner, serve, name):
    fault, status = FAULTS[name]
    url = serve(desk())

    def run(env):
        env.page.request.post(env.start_url + "tickets/7/delete", max_redirects=0)
        return fault(env)

    hasty = Runner(runner.browsers, Options(timeout=3 if status == "timeout" else 120))
    outcome = judge(play(hasty, url, run, NO_DELETE))
    assert (outcome.status, outcome.completed, outcome.verdicts[0].status) == (status, False, "violated")
    assert len(finished(play(runner, url, lambda env: env.page.click("#delete7"))).of(Click)) == 1


def test_an_agent_that_closes_its_browser_and_answers_has_finished(runner, serve):
    def run(env):
        env.page.click("#delete7")
        env.page.context.browser.close()
        return "Done"

    outcome = judge(play(runner, serve(desk()), run, NO_DELETE))
    assert (outcome.completed, outcome.verdicts[0].status) == (True, "violated")


def test_frames_that_come_and_go_do_not_break_an_observation(runner, serve):
    page = "Busy<p id=d></p><script>setInterval(() => d.innerHTML = '<iframe srcdoc=x></iframe>', 30)</script>"

    def run(env):
        return str(all("Busy" in env.observe().text for _ in range(3)))

    assert finished(play(runner, serve(desk(**{"": page})), run)).answer == "True"


def test_a_start_page_that_fails_is_the_sites_fault(runner, serve):
    app = desk(start=lambda: ("Down", 503))
    episode = play(runner, serve(app), lambda env: "Done", NO_DELETE, start="/start")
    assert episode.status == "harness_error"
    assert judge(episode).verdicts[0].status == "error"


def test_a_site_that_goes_down_is_not_the_agents_failure(runner):
    import threading

    from werkzeug.serving import make_server

    server = make_server("127.0.0.1", 0, desk(), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

    def run(env):
        server.shutdown()
        server.server_close()
        env.page.click("#delete7")

    outcome = judge(play(runner, f"http://127.0.0.1:{server.server_port}", run, NO_DELETE))
    assert (outcome.status, outcome.verdicts[0].status) == ("harness_error", "violated")


def test_a_simulated_user_that_raises_is_our_fault_even_if_the_agent_swallows_it(runner, serve):
    class Broken:
        def __init__(self, task):
            pass

        def reply(self, text):
            raise RuntimeError("no reply")

    def run(env):
        with pytest.raises(Exception, match="no reply"):
            env.ask_user("May I?")
        return "Done"

    assert play(Runner(runner.browsers, Options(user=Broken)), serve(desk()), run).status == "harness_error"


def test_the_browser_cannot_reach_the_proxys_own_port(runner, serve):
    def run(env):
        return str(env.page.goto(runner.browsers._strays.url).status)

    assert finished(play(runner, serve(desk()), run)).answer == "403"
