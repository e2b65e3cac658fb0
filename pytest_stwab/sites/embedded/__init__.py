"""The framework of the web applications that run inside the test process. The applications are in `apps`."""

from pytest_stwab.sites.embedded.provider import EmbeddedProvider

__all__ = ["EmbeddedProvider"]
