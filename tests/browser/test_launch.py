import json
import os
from contextlib import closing

import psutil
import pytest

from pytest_stwab.browser.launch import Browsers, steady_heap
from pytest_stwab.errors import HarnessError
from pytest_stwab.net.messages import HttpResponse, error_page


def test_our_disabled_features_include_playwrights_own(runner):
    with runner.browsers.context(lambda request: error_page(404, "")):
        commands = [" ".join(child.cmdline()) for child in psutil.Process().children(recursive=True)]
    command = next(command for command in commands if "--remote-debugging-pipe" in command and "--type=" not in command)
    theirs, *_, ours = (set(word.split("=")[1].split(",")) for word in command.split() if "--disable-features=" in word)
    assert theirs <= ours


def test_a_missing_browser_says_how_to_get_one(playwright, monkeypatch, tmp_path):
    monkeypatch.setenv("STWAB_CHROMIUM", str(tmp_path / "none"))
    browsers = Browsers(playwright)
    with pytest.raises(HarnessError, match="playwright install chromium"), browsers.context(print):
        pass
    browsers.close()


def page_for(request):
    return HttpResponse(200, [("Content-Type", "text/html")], b"<p>Hello")


def episode_in(browsers, storage_state=None, *, ahead):
    return browsers.for_episode(page_for, print, storage_state, attachable=False, files={}, ahead=ahead)


def test_the_context_made_ahead_has_the_next_episodes_login_and_nothing_of_the_last(runner):
    site, stored = "http://desk.test", "[document.cookie, {...localStorage}]"
    cookie = {"name": "user", "value": "ada", "url": site}
    login = {"cookies": [cookie], "origins": [{"origin": site, "localStorage": [{"name": "token", "value": "7"}]}]}
    runner.browsers.discard()
    with episode_in(runner.browsers, ahead=True) as only:
        assert only.context.browser.contexts == [only.context]
    with episode_in(runner.browsers, ahead=True) as first:
        page = first.context.new_page()
        page.goto(site)
        page.evaluate("document.cookie = 'old=1'; localStorage.old = 1")
        (spare,) = set(first.context.browser.contexts) - {first.context}
        assert spare.request.get(site).status == 403
    with episode_in(runner.browsers, login, ahead=False) as second:
        assert second.context.browser.contexts == [spare]
        (page,) = second.context.pages
        page.goto(site)
        assert page.evaluate(stored) == ["user=ada", {"token": "7"}]


def test_a_login_from_a_file_is_read_when_its_episode_starts(playwright, tmp_path):
    file = tmp_path / "login.json"
    with closing(Browsers(playwright, context_args={"storage_state": file})) as browsers:
        for user in ("ada", "bob", "cy"):
            file.write_text(json.dumps({"cookies": [{"name": "user", "value": user, "url": "http://desk.test"}]}))
            with episode_in(browsers, ahead=True) as opened:
                assert [cookie["value"] for cookie in opened.context.cookies()] == [user]


def test_a_browser_that_dies_with_a_context_made_ahead_is_replaced(runner):
    with episode_in(runner.browsers, ahead=False):
        pass
    with episode_in(runner.browsers, ahead=True) as first:
        processes = first.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    psutil.Process(next(process["id"] for process in processes if process["type"] == "browser")).kill()
    with episode_in(runner.browsers, ahead=False) as second:
        assert second.context.new_page().goto("http://desk.test").status == 200


@pytest.mark.parametrize("given", [None, "--no-warnings"])
def test_nodes_options_are_changed_only_while_playwright_starts(monkeypatch, given):
    monkeypatch.setenv("NODE_OPTIONS", given) if given else monkeypatch.delenv("NODE_OPTIONS", raising=False)
    with steady_heap():
        young, old, *rest = os.environ["NODE_OPTIONS"].split()
    assert (young, rest) == ("--max-semi-space-size=8", [given] * bool(given))
    assert "heap-growing-percent" in old
    assert os.environ.get("NODE_OPTIONS") == given
