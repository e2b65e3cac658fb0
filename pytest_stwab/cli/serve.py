"""`stwab serve`: an embedded application for a person to explore."""

from collections.abc import Iterable
from contextlib import closing, suppress
from typing import Any
from wsgiref.types import StartResponse

import click
from werkzeug.serving import WSGIRequestHandler, make_server

from pytest_stwab.apps import APPS
from pytest_stwab.sites.embedded.store import Store


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """The effects are printed in its place."""


@click.command()
@click.argument("app", type=click.Choice(list(APPS)))
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port on 127.0.0.1. Default: a free one.")
def command(app: str, port: int) -> None:
    """Serve an embedded application on this machine, and print the effects of what you do in it."""
    with closing(Store(APPS[app])) as store:

        def site(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
            response, effects = store.serve(environ)
            for effect in effects:
                record = f" {effect.record.id} {list(effect.record.labels)!a}" if effect.record else ""
                outcome = f"changed: {effect.fields['changed']}" if effect.ok else f"failed: {effect.error!a}"
                click.echo(f"{effect.name}{record} {outcome}")
            return response(environ, start_response)

        server = make_server("127.0.0.1", port, site, threaded=True, request_handler=_Quiet)
        click.echo(f"{store.app.title} is at http://127.0.0.1:{server.port}/ until you press Ctrl+C. Nothing is kept.")
        with suppress(KeyboardInterrupt):
            server.serve_forever()
