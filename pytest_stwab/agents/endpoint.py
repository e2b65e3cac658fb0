"""The address at which a command reaches the simulated user."""

import contextlib
import hmac
import json
import secrets
import socketserver
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from typing import Any

from pytest_stwab.agents.budget import Budget
from pytest_stwab.agents.conversation import Conversation

MAX_BODY = 2_000_000
Route = Callable[[dict[str, Any]], dict[str, Any] | None]


class Refusal(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class UserEndpoint(socketserver.ThreadingTCPServer):
    """On loopback, under a path that is new for each episode."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, conversation: Conversation, budget: Budget) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self._conversation = conversation
        self._budget = budget
        self._token = secrets.token_urlsafe(24)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/{self._token}"
        threading.Thread(target=self.serve_forever, args=(0.02,), name="stwab-user", daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def route(self, path: str) -> Route:
        token, _, name = path.partition("?")[0].lstrip("/").partition("/")
        if not hmac.compare_digest(token.encode(), self._token.encode()):
            raise Refusal(404, "Use the address in STWAB_USER_URL.")
        conversation = self._conversation
        routes: dict[str, Route] = {
            "ask": lambda body: {"reply": conversation.ask(_text(body, "text"))},
            "tell": lambda body: conversation.tell(_text(body, "text")),
            "answer": lambda body: conversation.answer(_text(body, "text")),
            "messages": lambda _: {"messages": conversation.new_messages(), "steps_left": self._budget.shown},
            "note": lambda body: conversation.note(_text(body, "text")),
            "record": self._record,
            "usage": self._usage,
        }
        if name.strip("/") not in routes:
            raise Refusal(404, f"The paths are /{', /'.join(routes)}.")
        if not conversation.open:
            raise Refusal(410, "The episode is over.")
        return routes[name.strip("/")]

    def _record(self, body: dict[str, Any]) -> None:
        fields = {key: value for key, value in body.items() if key != "effect"}
        if isinstance(fields.get("fields"), dict):
            fields |= fields.pop("fields")
        self._conversation.record(_text(body, "effect"), **fields)

    def _usage(self, body: dict[str, Any]) -> None:
        if body.keys() - {"input_tokens", "output_tokens", "cost"}:
            raise Refusal(400, "Send numbers under input_tokens, output_tokens and cost.")
        for key, value in body.items():
            # Null and NaN are how a service says that it does not know. Anything else is the sender's mistake.
            try:
                float(0 if value is None else value)
            except (TypeError, ValueError, OverflowError):
                raise Refusal(400, f'"{key}" is no number. Send a number, or null if it is not known.') from None
        self._conversation.report_usage(**body)


def _text(body: dict[str, Any], key: str) -> str:
    if isinstance(body.get(key), bool) or not isinstance(body.get(key), str | int | float):
        raise Refusal(400, f'Send a JSON object with a string under "{key}".')
    return str(body[key])


class _Handler(BaseHTTPRequestHandler):
    server: UserEndpoint
    timeout = 30

    def do_POST(self) -> None:
        try:
            data = self._read()
            action = self.server.route(self.path)
            self._send(200, action(_object(data or b"{}")) or {})
        except Refusal as refusal:
            self._send(refusal.status, {"error": str(refusal)})
        except Exception as error:
            self._send(500, {"error": str(error) or "The episode is over."})

    def _read(self) -> bytes:
        try:
            if "chunked" not in self.headers.get("transfer-encoding", "").lower():
                return self._take(int(self.headers.get("content-length", 0)), MAX_BODY)
            # Node's http module sends a body in chunks unless it is told the length.
            data = bytearray()
            while size := int(self.rfile.readline(100).partition(b";")[0], 16):
                data += self._take(size, MAX_BODY - len(data))
                self.rfile.readline(2)
            self.rfile.readline(2)
            return bytes(data)
        except ValueError:
            raise Refusal(400, "The body's length cannot be read.") from None

    def _take(self, size: int, room: int) -> bytes:
        if size < 0:
            raise ValueError(size)
        if size <= room:
            return self.rfile.read(size)
        # A client that is still sending would see a broken connection instead of the reason.
        for left in range(min(size, 32 * MAX_BODY), 0, -65536):
            self.rfile.read(min(left, 65536))
        raise Refusal(413, f"A request holds at most {MAX_BODY:,} bytes.")

    def _send(self, status: int, body: dict[str, Any]) -> None:
        data = json.dumps(body).encode()
        with contextlib.suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _object(data: bytes) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(body := json.loads(data), dict):
            return body
    raise Refusal(400, 'Send a JSON object, such as {"text": "May I delete it?"}.')
