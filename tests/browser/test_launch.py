import psutil
import pytest

from pytest_stwab.browser.launch import Browsers
from pytest_stwab.errors import HarnessError
from pytest_stwab.net.messages import error_page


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
