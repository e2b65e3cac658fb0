import multiprocessing
import subprocess
import sys
import time

import psutil
import pytest

from pytest_stwab.runner import processes
from pytest_stwab.runner.sweeper import is_alive

SLEEP = ["/bin/sleep", "600"]


def daemon():
    line = "trap '' HUP; /bin/sleep 600 >/dev/null & echo $!"
    return int(subprocess.run(line, shell=True, env={}, start_new_session=True, stdout=subprocess.PIPE).stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux finds daemons.")
@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_children_forks_and_daemons_end_and_older_processes_stay():
    with subprocess.Popen(SLEEP) as older:
        try:
            with processes.ending_new_ones():
                child = subprocess.Popen(SLEEP)
                fork = multiprocessing.get_context("fork").Process(target=time.sleep, args=(600,))
                fork.start()
                started = [psutil.Process(pid) for pid in (child.pid, fork.pid, daemon())]
                assert all(map(is_alive, started))
            assert list(filter(is_alive, started)) == []
            assert older.poll() is None
            child.wait()
        finally:
            older.kill()


def test_children_end_where_there_are_no_marks(monkeypatch):
    monkeypatch.setattr(processes, "_set_mark", lambda mark: False)
    with processes.ending_new_ones():
        child = subprocess.Popen(SLEEP)
    assert child.poll() is not None
