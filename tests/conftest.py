import os
import threading
from pathlib import Path

import pytest
from werkzeug.serving import WSGIRequestHandler, make_server

# pytester moves HOME, and with it the place where Playwright looks for its own browser.
for cache in (".cache", "Library/Caches"):
    if (Path.home() / cache / "ms-playwright").is_dir():
        os.environ.setdefault("PLAYWRIGHT_BROWSERS_PATH", str(Path.home() / cache / "ms-playwright"))


@pytest.fixture(scope="session")
def runner(playwright):
    from pytest_stwab.browser.launch import Browsers
    from pytest_stwab.runner import Options, Runner

    runner = Runner(Browsers(playwright), Options(timeout=120, screenshots="off"))
    yield runner
    runner.close()


class Quiet(WSGIRequestHandler):
    def log(self, *args):
        pass


@pytest.fixture
def serve():
    """Serves a WSGI application on loopback, and returns its address."""
    servers = []

    def start(app, ssl_context=None):
        server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=Quiet, ssl_context=ssl_context)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        servers.append(server)
        return f"{'https' if ssl_context else 'http'}://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def crm():
    from tests.sites.embedded.visitor import visit

    with visit("crm") as visitor:
        yield visitor
