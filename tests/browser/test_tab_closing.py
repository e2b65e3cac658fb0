import time

import pytest

from tests.desk import desk, finished, play

# While the page is busy, the navigation's commit and the request to close queue up behind each other.
LEAVE_BUSILY = """() => {
  location = "/plain";
  setTimeout(() => { for (const end = Date.now() + 600; Date.now() < end; ); });
}"""


@pytest.mark.parametrize("own_context", [False, True])
def test_a_tab_closes_in_the_middle_of_a_navigation(runner, serve, own_context):
    url, closed = serve(desk(plain=lambda: time.sleep(0.1) or "Plain")), []

    def run(env):
        context = env.page.context.browser.new_context() if own_context else env.page.context
        with context.new_page() as tab:
            tab.goto(url)
            tab.evaluate(LEAVE_BUSILY)
            time.sleep(0.35)
        closed.append(tab.is_closed())

    finished(play(runner, url, run))
    assert closed == [True]


def test_a_page_that_is_asked_may_stay_open(runner, serve):
    url, closed = serve(desk(form="<input id=note><script>onbeforeunload = e => e.preventDefault()</script>")), []

    def run(env):
        env.page.goto(f"{url}/form")
        env.page.click("#note")
        with env.page.expect_event("dialog") as asked:
            env.page.close(run_before_unload=True)
        asked.value.dismiss()
        env.page.wait_for_timeout(1500)
        closed.append(env.page.is_closed())

    finished(play(runner, url, run))
    assert closed == [False]
