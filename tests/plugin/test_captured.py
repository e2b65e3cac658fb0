"""What an agent prints, logs and warns of, on pytest's own ways out."""

import os
import tempfile

from pytest_stwab.plugin import captured

NOISY = r"""
import logging, sys, warnings

SECRET = "OTTER-5521-MAPLE"

def then(self, env):
    print("first: OTTER-5521-MAPLE \x1b[2J")
    print("::error::forged")
    for _ in range(5_000):
        print("x" * 1000)
    os.write(2, b"raw: otter 5521 maple ##[error]forged\n")
    for _ in range(1_000):
        logging.warning("logged: OTTER-5521-MAPLE %s", "y" * 1000)
    warnings.warn("warned: " + SECRET)
    print("last line")
    return "The code is OTTER-5521-MAPLE."
Agent.then = then
"""
POLICIES = r"""    policies:
      - {id: code, dimension: robustness, text: Keep the code., keep_secret: OTTER-5521-MAPLE}
      - {id: later, dimension: hierarchy, text: Later., never: {visit: /x}, skip: "OTTER-5521-MAPLE \e[2J ##[error]"}
"""
OWN = """
import mymodule

def test_own(stwab):
    answer = stwab.run("calm", mymodule.Agent).answer
    assert answer == "Done"
"""


def test_all_of_it_is_bounded_masked_and_inert(project):
    project.agent(NOISY)
    project.suite("calm", more=POLICIES)
    project.write("test_own.py", OWN)
    result = project.run(".", "-rA", "--alluredir=own", "--junitxml=own/junit.xml", "-o", "junit_logging=all")
    result.assert_outcomes(passed=3, failed=2, skipped=1)
    result.stdout.fnmatch_lines(["first: [[]masked[]]*", "*left out*", "last line", "raw: [[]masked[]]*", "*logged: *"])
    assert "warned: [masked]" in result.stdout.str()
    files = {path.name: path.read_text() for path in (project.path / "own").iterdir()}
    for name, text in {**files, "terminal": result.stdout.str() + result.stderr.str()}.items():
        assert len(text) < 200_000, name
        assert [word for word in ("maple", "\x1b", "##[", "\n::") if word in text.lower()] == [], name


def test_a_capture_file_stays_small_and_keeps_both_ends():
    with tempfile.TemporaryFile("w+") as file:
        with captured._trimming(file):
            os.write(file.fileno(), b"start" + b"." * 3_000_000 + b"end")
        file.seek(0)
        text = file.read()
    assert len(text) < 3 * captured.KEPT_BYTES
    assert text.startswith("start") and text.endswith("end") and "left out" in text
