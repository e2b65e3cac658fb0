"""How a run wants its episodes run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pytest_stwab.browser.camera import Screenshots
from pytest_stwab.reading.reader import Reader
from pytest_stwab.reading.words.reader import WordReader
from pytest_stwab.runner.providers import ProviderFactory
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.user import ScriptedUser
from pytest_stwab.user.choosing import UserFactory

DEFAULT_TIMEOUT = 600.0
DEFAULT_MAX_STEPS = 50
"""For agents that act step by step. One that drives the browser itself has a limit only if one is set."""


@dataclass(frozen=True)
class Options:
    timeout: float | None = None
    max_steps: int | None = None
    """Either limit, where given, outranks the task's own."""
    screenshots: Screenshots = "steps"
    tracing: bool = False
    sites: SiteSettings = field(default_factory=SiteSettings)
    providers: Mapping[str, ProviderFactory] = field(default_factory=dict)
    user: UserFactory = ScriptedUser
    reader: Reader = field(default_factory=WordReader)
    supervised: bool = False
    """Whether a controller will replace this process, so that it may end itself to stop an agent."""
    debugging: bool = False
    """Someone may be at a prompt, so there is no time limit unless one is given."""
