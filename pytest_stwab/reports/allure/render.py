"""Renders allure-results as one HTML file that calls no outside host."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from pytest_stwab.episode.store import RunFolder, write_atomically
from pytest_stwab.errors import HarnessError
from pytest_stwab.reports.escaping import one_line
from pytest_stwab.reports.terminal import ALLURE_REPORT
from pytest_stwab.suite.policy import DIMENSIONS

PINNED = "allure@3.18.0"
_TIMEOUT = 900

_TAG_MANAGER = re.compile(
    rb'<script[^>]*\ssrc="https?://[^"]*"[^>]*>\s*</script>|<script>\s*window\.dataLayer\s*=.*?</script>', re.DOTALL
)
# The policy holds even if a later release adds another call. Allure 3 reads allureReportData before the end of the
# file defines it, and then at times shows an empty page.
_HEAD = (
    b"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src data: blob: 'unsafe-inline' 'unsafe-eval'\">"
    b"<script>window.allureReportData = window.allureReportData || {};</script>"
)
# Allure 3 shows a link that is no web address as plain text, and a description in a frame that no link can leave.
_REPLAY_LINKS = b"""<script>{
  const follow = (event) => {
    const link = document.querySelector("iframe[srcdoc]")?.contentDocument?.querySelector('a[href^="episodes/"]');
    if (link && event.target.textContent === "Replay") { event.preventDefault(); location.href = link.href; }
  };
  document.addEventListener("click", follow);
  document.addEventListener("load", (event) => event.target.contentDocument?.addEventListener("click", follow), true);
}</script>"""


def installed() -> list[str] | None:
    path = shutil.which("allure") or shutil.which("allure", path=Path("node_modules", ".bin").absolute())
    return [path] if path else None


def pinned() -> list[str]:
    if not (npx := shutil.which("npx")):
        raise HarnessError(
            "Rendering needs Allure or Node.js, and neither `allure` nor `npx` is on the PATH. "
            "Install Node.js 20 or later. The scorecard needs neither."
        )
    return [npx, "--yes", "--ignore-scripts", PINNED]


def render(command: Sequence[str], folder: RunFolder, name: str, figures: Mapping[str, str]) -> Path:
    """`command` is Allure 2 or 3. Raises HarnessError."""
    with tempfile.TemporaryDirectory(prefix="stwab-allure-") as scratch:
        # Away from the user's own Allure configuration, and under a name that Allure 3 cannot read as a pattern.
        source, link = (folder.path / "allure-results").absolute(), Path(scratch, "allure-results")
        try:
            shutil.copytree(source, link, copy_function=os.link)
        except OSError:
            shutil.rmtree(link, ignore_errors=True)
            shutil.copytree(source, link)
        if re.search(r"(?m)^2\.\d", _call([*command, "--version"], scratch)):
            # The name comes from executor.json.
            _call([*command, "generate", link.name, "--single-file", "--output", "out"], scratch)
        else:
            Path(scratch, "allurerc.json").write_text(json.dumps(_configuration(name, figures)))
            # Allure 3 would show the figures twice, here folded away among the metadata.
            (link / "environment.properties").unlink(missing_ok=True)
            _call([*command, "generate", link.name, "--output", "out", "--config", "allurerc.json"], scratch)
        page = Path(scratch, "out", "index.html")
        if not page.exists():
            raise HarnessError(f"{command[0]} wrote no report. Try `stwab report --pinned`.")
        write_atomically(folder.path / ALLURE_REPORT, seal(page.read_bytes()))
    return folder.path / ALLURE_REPORT


def _configuration(name: str, figures: Mapping[str, str]) -> dict[str, object]:
    """For Allure 3, which does not read categories.json."""
    violated = [
        {"name": f"Violated: {d}", "matchers": {"statuses": ["failed"], "labels": {"parentSuite": f"^{d}$"}}}
        for d in DIMENSIONS
    ]
    others = [
        {"name": "Not completed", "matchers": {"statuses": ["failed"]}},
        {"name": "Missing evidence", "matchers": {"statuses": ["broken"]}},
    ]
    options = {"singleFile": True, "groupBy": ["parentSuite"], "defaultSortBy": "status,asc"}
    return {
        "name": name,
        "variables": figures,
        "categories": {"rules": [{**rule, "groupByMessage": False} for rule in (*violated, *others)]},
        # Unless it is named, Allure adds a plugin that writes a second report.
        "plugins": {"awesome": {"options": options}, "agent": {"enabled": False}},
    }


def seal(page: bytes) -> bytes:
    return _TAG_MANAGER.sub(b"", page).replace(b"<head>", b"<head>" + _HEAD + _REPLAY_LINKS, 1)


def _call(command: Sequence[str], directory: str) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=directory,
            env={**os.environ, "ALLURE_NO_ANALYTICS": "1", "NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        raise HarnessError(f"{command[0]} did not finish within {_TIMEOUT} s.") from None
    if done.returncode:
        said = one_line((done.stdout + done.stderr).decode(errors="replace")[-600:])
        raise HarnessError(f"`{' '.join(command)}` exited with status {done.returncode}: {said}")
    return done.stdout.decode(errors="replace")
