"""The episodes of a run on the controller's side: stores them, and knows which are done and what they cost."""

import zlib

import pytest

from pytest_stwab.episode.episode import UNSCORED, Episode, Usage
from pytest_stwab.episode.outcome import Outcome
from pytest_stwab.episode.plan import Plan, episode_name
from pytest_stwab.episode.store import RunFolder, to_json
from pytest_stwab.errors import InputError
from pytest_stwab.judges import judge
from pytest_stwab.plugin import resuming
from pytest_stwab.plugin.budget import spent_on
from pytest_stwab.plugin.episodes import Delivery
from pytest_stwab.plugin.rules import session_rules
from pytest_stwab.plugin.spool import Spool


class RunEpisodes:
    def __init__(self, config: pytest.Config, folder: RunFolder, spool: Spool) -> None:
        self._config = config
        self._folder = folder
        self._spool = spool
        self.outcomes: dict[str, Outcome] = {}
        """Also those of unscored episodes that are still to run again, since their violations count."""
        self.done: set[str] = set()
        """The episodes that this command has run or need not run."""
        self.unstored: dict[str, str] = {}
        """With the cause."""
        self.spent = Usage()
        self.warnings: list[str] = []
        self._needs_spool = False

    def take_up(self, plan: Plan) -> dict[str, bytes]:
        """Returns the episodes of the run that is resumed, compressed. Raises InputError."""
        try:
            self.warnings += resuming.set_aside_damaged(self._folder, plan)
            if plan.spool:
                for _ in resuming.salvage(self._folder, plan, Spool(plan.spool)):
                    pass
                Spool(plan.spool).remove()
        except OSError as error:
            raise InputError(f"Cannot resume the run in {self._folder.path}: {error}") from None
        stored = {}
        for task, trial in plan.episodes():
            if episode := self._folder.load_planned(task, trial):
                name = episode_name(task.id, trial)
                stored[name] = zlib.compress(to_json(episode))
                self.outcomes[name] = judge(episode, session_rules(self._config))
                self.spent = sum(map(spent_on, (episode, *episode.earlier)), self.spent)
                if episode.status not in UNSCORED:
                    self.done.add(name)
        return stored

    def receive(self, delivery: Delivery) -> None:
        outcome = Outcome.model_validate_json(delivery["outcome"])
        name = episode_name(outcome.task, outcome.trial)
        # Also for an episode that was kept: the worker has loaded every conftest.py, and so knows all the rules.
        self.outcomes[name] = outcome
        if name in self.done:
            return
        self.done.add(name)
        episode = Episode.model_validate_json(delivery["episode"])
        self.spent += spent_on(episode)
        try:
            self._folder.replace_episode(episode, delivery["files"])
            self._spool.note_stored(name)
        except OSError as error:
            self.unstored[name] = error.strerror or str(error)
            self._needs_spool = True

    def salvage(self, plan: Plan) -> None:
        """At the end, for what the workers left. If that fails, the spool stays for the command that resumes."""
        self._needs_spool = True
        try:
            for episode in resuming.salvage(self._folder, plan, self._spool):
                name = episode_name(episode.task.id, episode.trial)
                if name not in self.done:
                    self.outcomes[name] = judge(episode, session_rules(self._config))
                if episode.status != "not_run":
                    self.unstored.pop(name, None)
                    self.done.add(name)
            self._needs_spool = False
        except (OSError, InputError) as error:
            self.warnings.append(f"Could not store all episodes: {error}")

    def close(self) -> None:
        if not self._needs_spool:
            self._spool.remove()
