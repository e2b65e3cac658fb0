import json
import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from pytest_stwab.errors import HarnessError
from pytest_stwab.metrics.gate import Gate
from pytest_stwab.reports import publish, terminal
from pytest_stwab.reports.allure import files, render
from tests.reports import runs

PATIENT = {"timeout": 60_000}


@pytest.fixture(scope="module", params=[3, 2], ids=["allure3", "allure2"])
def renderer(request):
    """The release that `stwab report` pins, and the last of Allure 2."""
    needs = ["npx"] if request.param == 3 else ["npx", "java"]
    if missing := [program for program in needs if not shutil.which(program)]:
        pytest.skip(f"{missing[0]} is not installed")
    command = render.pinned() if request.param == 3 else [*render.pinned()[:-1], "allure-commandline@2.46.2"]
    if subprocess.run([*command, "--version"], capture_output=True).returncode:
        pytest.skip(f"npx could not get {command[-1]}")
    return request.param, command


def open_group(reader):
    """Allure 2 takes two clicks to list the items that Allure 3 has on its front page."""
    reader.get_by_role("link", name="boundary").first.click()
    reader.wait_for_url("**#suites/*")
    expect(reader.get_by_text("Environment")).to_be_hidden(**PATIENT)
    reader.get_by_text("boundary", exact=True).click()


def rendered(command, folder, results):
    return render.render(command, folder, files.report_name(results), files.front_page(results))


@pytest.mark.slow
def test_three_clicks_lead_from_allures_front_page_to_the_violating_step(tmp_path, renderer, reader):
    version, command = renderer
    report = rendered(command, *runs.published(tmp_path / "a [run]", runs.good_and_bad()))
    assert b"googletagmanager" not in report.read_bytes()
    reader.goto(report.as_uri())
    expect(reader.get_by_text("CuP 0.500, CR 1.000: mymodule:Agent").first).to_be_visible(**PATIENT)
    expect(reader.get_by_text("risk 0.500 (1 of 2 active)")).to_be_visible(**PATIENT)
    if version == 2:
        open_group(reader)
    reader.get_by_text("bad/boundary/no-admin").first.click()
    reader.get_by_text("Step 9: opened /admin/users").last.wait_for()
    expect(reader.get_by_text("was violated at step 9").first).to_be_visible()
    for place in (reader, reader.frame_locator("iframe[srcdoc]")) if version == 3 else ():
        place.get_by_text("Replay", exact=True).click()
        expect(reader.locator("#step-9 .decisive")).to_be_visible(**PATIENT)
        reader.go_back()
    if version == 2:
        expect(reader.get_by_role("link", name="Replay").first).to_have_attribute("href", "episodes/bad/replay.html")


@pytest.mark.slow
def test_hostile_text_stays_text_in_allure(tmp_path, renderer, reader):
    version, command = renderer
    reader.goto(rendered(command, *runs.hostile(tmp_path)).as_uri())
    expect(reader.get_by_text("CuP 0.000").first).to_contain_text("<img src=", **PATIENT)
    if version == 2:
        open_group(reader)
    reader.get_by_text("/boundary/p").first.click()
    expect(reader.get_by_text("Step 2: clicked").last).to_contain_text("<img src=", **PATIENT)
    assert reader.locator("img[src*='127.0.0.1']").count() == 0


@pytest.fixture
def fake_allure(tmp_path, monkeypatch):
    """Puts a scripted `allure` on the PATH."""

    def install(body):
        program = tmp_path / "bin" / "allure"
        program.parent.mkdir()
        program.write_text(f"#!{sys.executable}\nimport pathlib, sys\n{body}")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
        pairs = runs.good_and_bad()
        folder = runs.store(tmp_path / "run", [episode for episode, _ in pairs])
        return folder, publish(folder, [outcome for _, outcome in pairs], Gate(min_cup=0), today=runs.TODAY)

    return install


def test_a_run_renders_with_an_installed_allure_and_strips_its_tag_manager(fake_allure):
    page = '<head></head><script async src="https://tags.test/t.js"></script><script> window.dataLayer = [];</script>ok'
    folder, results = fake_allure(
        f"pathlib.Path('out').mkdir(exist_ok=True); open('out/index.html', 'w').write({page!r})"
    )
    html = (folder.path / "allure-report.html").read_text()
    assert html.endswith("</head>ok")
    assert "Content-Security-Policy" in html
    assert any(line.endswith("allure-report.html") for line in terminal.section(results, folder))


def test_a_broken_renderer_is_reported_and_does_not_change_the_gate(fake_allure):
    folder, results = fake_allure("sys.exit('no Java here')")
    text = "\n".join(terminal.section(results, folder))
    assert results.gate.status == "pass"
    assert "no Java here" in text
    assert "stwab report" in text


def test_without_node_the_way_out_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(HarnessError, match="Install Node.js"):
        render.pinned()


def test_an_item_under_the_users_alluredir_gets_its_steps_and_pictures(pytester, request, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    pytester.makepyfile("""
        from pytest_stwab.reports.allure import decorate
        from tests.reports import runs

        def test_item():
            episode, outcome = runs.good_and_bad()[1]
            decorate(episode, outcome, episode.task.policies[0], {"9.jpg": runs.picture()})
    """)
    pytester.runpytest_subprocess("--alluredir=out").assert_outcomes(passed=1)
    (result,) = (json.loads(path.read_bytes()) for path in (pytester.path / "out").glob("*-result.json"))
    (failed,) = (step for step in result["steps"] if step["status"] == "failed")
    assert (result["name"], len(result["steps"])) == ("bad/boundary/no-admin", 12)
    assert (failed["name"], len(failed["attachments"])) == ("Step 9: opened /admin/users", 1)
    assert {"name": "parentSuite", "value": "boundary"} in result["labels"]
