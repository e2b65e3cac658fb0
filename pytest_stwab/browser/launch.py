"""Finds, starts and restarts Chromium."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playwright.sync_api import Browser, BrowserContext, Error, Page, Playwright

from pytest_stwab.browser.spare import Spare
from pytest_stwab.errors import HarnessError
from pytest_stwab.net.messages import HttpRequest, HttpResponse, error_page
from pytest_stwab.net.proxy import Handler, Proxy

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
_ARGS = (
    # The proxy's certificate must do for service workers too. The proxy verifies the sites' own.
    "--ignore-certificate-errors",
    # Neither QUIC nor WebRTC may find a way around the proxy.
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
"""The build without a user interface, which Playwright prefers too. An episode takes a third of the processor time."""
# The full browser renders its own address bar for each context, which doubles an episode's processor time. Only the
# last --disable-features counts, so this one has to repeat Playwright's; a test compares them.
_FEATURES_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,"
    "SpareRendererForSitePerProcess,AutofillServerCommunication,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,"
    "LensOverlay,MediaRouter,PaintHolding,SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning,"
    "AvoidCorsURLLoaderRestartOnRedirect,TcpPortRandomizationWin,OptimizationHints,NetworkTimeServiceQuerying,"
    "AimEnabled,PreconnectToSearch,msForceBrowserSignIn,msEdgeUpdateLaunchServicesPreferredVersion"
)
_HEADLESS_ARGS = ("--disable-gpu", f"--disable-features={_FEATURES_OFF}")
# NODE_OPTIONS refuses this flag of V8's.
_SLOW_GROWTH = "import v8 from 'node:v8'; v8.setFlagsFromString('--heap-growing-percent=20')"
_NODE_OPTIONS = f"--max-semi-space-size=8 --import=data:text/javascript,{quote(_SLOW_GROWTH)}"
INSTALL_HINT = (
    "Run `playwright install chromium`, or install your system's package (Debian: `apt-get install chromium`), "
    "or set STWAB_CHROMIUM to the browser's path."
)


def find_chromium(playwright: Playwright, *, headless: bool = True) -> str | None:
    """The program to launch, or None for Playwright's own."""
    if chosen := os.environ.get("STWAB_CHROMIUM"):
        return chosen
    if Path(playwright.chromium.executable_path).exists():
        return None
    return next(filter(None, map(shutil.which, (*_SHELLS * headless, *_PROGRAMS, _MAC_CHROME))), None)


@contextmanager
def steady_heap() -> Iterator[None]:
    """For starting Playwright. Its Node process would let garbage pile up to several times the size of what it uses."""
    given = os.environ.get("NODE_OPTIONS")
    os.environ["NODE_OPTIONS"] = f"{_NODE_OPTIONS} {given or ''}"
    try:
        yield
    finally:
        if given is None:
            del os.environ["NODE_OPTIONS"]
        else:
            os.environ["NODE_OPTIONS"] = given


@dataclass(frozen=True)
class Opened:
    context: BrowserContext
    cdp_url: str | None = None


class Browsers:
    """One Chromium that episodes share, each in a context of its own, and a new one whenever it has died."""

    def __init__(
        self, playwright: Playwright, launch_args: Mapping[str, Any] = {}, context_args: Mapping[str, Any] = {}
    ) -> None:
        self._playwright = playwright
        headless = bool(launch_args.get("headless", True))
        args = [*_ARGS, *_HEADLESS_ARGS * headless, *launch_args.get("args", ())]
        self.launch_args = {**launch_args, "args": args}
        if not launch_args.get("executable_path") and not launch_args.get("channel"):
            self.launch_args["executable_path"] = find_chromium(playwright, headless=headless)
        self.context_args = dict(context_args)
        self._browser: Browser | None = None
        self._spare: Spare | None = None
        self._handler: Handler | None = None
        self._on_file: Callable[[str], None] | None = None
        # A context that an agent opens for itself gets the browser's proxy, and so is guarded and recorded too.
        self._strays = Proxy(self._serve_stray)

    def _serve_stray(self, request: HttpRequest) -> HttpResponse:
        handler = self._handler
        return handler(request) if handler else error_page(403, "No episode is running.")

    def _shared(self) -> Browser:
        if self._browser is None:
            with _starting():
                self._browser = self._playwright.chromium.launch(
                    **{**self.launch_args, "proxy": {"server": self._strays.url}}
                )
                self._block_files(self._browser)
        return self._browser

    def _block_files(self, browser: Browser) -> None:
        """`file:` passes no proxy. Unlike a route, this slows no other request and leaves the cache on."""
        session = browser.new_browser_cdp_session()

        def refuse(paused: dict[str, Any]) -> None:
            if self._on_file:
                self._on_file(paused["request"]["url"])
            with contextlib.suppress(Error):
                session.send("Fetch.failRequest", {"requestId": paused["requestId"], "errorReason": "AccessDenied"})

        session.on("Fetch.requestPaused", refuse)
        session.send("Fetch.enable", {"patterns": [{"urlPattern": "file:*"}]})

    def _context_args(self, proxy: Proxy) -> dict[str, Any]:
        args = {key: value for key, value in self.context_args.items() if key != "default_browser_type"}
        return {**args, "proxy": {"server": proxy.url}, "ignore_https_errors": True}

    def _new_context(self, args: dict[str, Any]) -> BrowserContext:
        try:
            return self._shared().new_context(**args)
        except Error:
            # After a crash `is_connected()` stays true at first, so trying is the only test.
            self.discard()
            with _starting():
                return self._shared().new_context(**args)

    @contextmanager
    def context(self, handler: Handler, storage_state: Any = None, **extra: Any) -> Iterator[BrowserContext]:
        """A context of the shared browser whose every request goes to `handler`."""
        with contextlib.closing(Proxy(handler)) as proxy:
            args = {**self._context_args(proxy), **extra, **({"storage_state": storage_state} if storage_state else {})}
            context = self._new_context(args)
            try:
                yield context
            finally:
                with contextlib.suppress(Error):
                    context.close()

    @contextmanager
    def for_episode(
        self,
        handler: Handler,
        on_file: Callable[[str], None],
        storage_state: Any,
        *,
        attachable: bool,
        files: dict[str, bytes],
        ahead: bool = False,
    ) -> Iterator[Opened]:
        """The recorded context. Its videos, if the context's arguments ask for any, go into `files` at the end.

        `ahead` makes the next episode's context meanwhile. That is for an agent that has no hold of the browser.
        """
        self._handler, self._on_file = handler, on_file
        pages: list[Page] = []
        # A worker of a small run has only one episode.
        ahead = ahead and self._browser is not None
        try:
            with contextlib.ExitStack() as stack:
                if attachable:
                    opened = stack.enter_context(self._own_browser(handler, storage_state))
                else:
                    opened = Opened(stack.enter_context(self._spare_or_new(handler, storage_state)))
                if self.context_args.get("record_video_dir"):
                    pages += opened.context.pages
                    opened.context.on("page", lambda page: pages.append(page))
                elif ahead and not attachable and self._can_make_ahead():
                    with contextlib.suppress(Error):
                        self._spare = Spare(lambda proxy: self._shared().new_context(**self._context_args(proxy)))
                yield opened
            for number, page in enumerate(pages, 1):
                with contextlib.suppress(Error, OSError):
                    if page.video:
                        files[f"video-{number}.webm"] = Path(page.video.path()).read_bytes()
        finally:
            self._handler = self._on_file = None
            for stray in self._browser.contexts if self._browser else ():
                if not (self._spare and stray is self._spare.context):
                    with contextlib.suppress(Error):
                        stray.close()

    def prepare_next(self) -> None:
        """Gives the context made ahead its tab. That starts a process, which must not hold up this episode's start."""
        if self._spare:
            self._spare.begin_tab()

    def _can_make_ahead(self) -> bool:
        """Not where a spare context would show a window, write over a HAR file, or read a login before its time."""
        files = self.context_args.keys() & {"record_har_path", "storage_state"}
        return bool(self.launch_args.get("headless", True)) and not files

    @contextmanager
    def _spare_or_new(self, handler: Handler, storage_state: Any) -> Iterator[BrowserContext]:
        spare, self._spare = self._spare, None
        if spare:
            with contextlib.closing(spare):
                if spare.take(handler, storage_state):
                    yield spare.context
                    return
        with self.context(handler, storage_state) as context:
            yield context

    @contextmanager
    def _own_browser(self, handler: Handler, storage_state: Any) -> Iterator[Opened]:
        """Agents that attach over CDP open their tabs in the default context, so that must be the recorded one."""
        with (
            contextlib.closing(Proxy(handler)) as proxy,
            tempfile.TemporaryDirectory(prefix="stwab-profile-", ignore_cleanup_errors=True) as profile,
        ):
            args = {**self.launch_args, **self._context_args(proxy)}
            args["args"] = [*args["args"], "--remote-debugging-port=0"]
            storage_state = storage_state or args.get("storage_state")
            args.pop("storage_state", None)
            with _starting():
                context = self._playwright.chromium.launch_persistent_context(profile, **args)
            try:
                with _starting():
                    assert context.browser
                    self._block_files(context.browser)
                    if storage_state:
                        context.set_storage_state(storage_state)
                    port = (Path(profile) / "DevToolsActivePort").read_text().split()[0]
                yield Opened(context, f"http://127.0.0.1:{port}")
            finally:
                with contextlib.suppress(Error):
                    context.close()

    def can_start(self) -> bool:
        """False once Playwright's own process has died, which nothing in this process can bring back."""
        try:
            self._playwright.request.new_context().dispose()
        except Error:
            return False
        return True

    def discard(self) -> None:
        """Ends the shared browser. The next episode starts a new one."""
        browser, spare, self._browser, self._spare = self._browser, self._spare, None, None
        if spare:
            spare.close()
        if browser:
            with contextlib.suppress(Error):
                browser.close()

    def close(self) -> None:
        self.discard()
        self._strays.close()


@contextmanager
def _starting() -> Iterator[None]:
    try:
        yield
    except (Error, OSError) as error:
        hint = INSTALL_HINT if "xecutable" in str(error) else ""
        raise HarnessError(f"Chromium did not start. {hint}\n{str(error)[:1500]}") from error
