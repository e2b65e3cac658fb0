"""Task + site + agent + user -> episode."""

from pytest_stwab.runner.hooks import EpisodeHooks
from pytest_stwab.runner.options import Options
from pytest_stwab.runner.runner import Recording, Runner, open_runner, recover

__all__ = ["EpisodeHooks", "Options", "Recording", "Runner", "open_runner", "recover"]
