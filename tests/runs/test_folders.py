import os
import subprocess
import sys

from pytest_stwab.episode.store import write_atomically
from pytest_stwab.runs.folders import claimed

CLAIM = """
import pathlib, sys
from pytest_stwab.runs.folders import claimed
with claimed(pathlib.Path(sys.argv[1]), "--out"):
    pass
"""


def test_a_folder_is_claimed_whatever_its_name_and_the_temporary_folder_of_the_other(tmp_path):
    (tmp_path / "other-tmp").mkdir()
    (tmp_path / "mounted").symlink_to(tmp_path / "run")
    command = [sys.executable, "-c", CLAIM, str(tmp_path / "mounted")]
    with claimed(tmp_path / "run", "--out"):
        variables = {**os.environ, "TMPDIR": str(tmp_path / "other-tmp")}
        refused = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert "Another run is writing" in refused.stderr
    assert not (tmp_path / "run").exists()


def test_a_file_is_on_disk_before_it_has_its_name_and_then_its_folders_are(tmp_path, monkeypatch):
    path, synced = tmp_path / "new" / "episode.json", []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file).st_ino, path.exists())))
    write_atomically(path, b"{}")
    assert synced == [(path.stat().st_ino, False), (path.parent.stat().st_ino, True), (tmp_path.stat().st_ino, True)]
