"""A scripted chat service on loopback."""

import json

from flask import Flask, request

KEY = "judge-key-123"


def completion(content, finish="stop", **more):
    choice = {"finish_reason": finish, "message": {"role": "assistant", "content": content}}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}, **more}


def service(*replies):
    """Each reply is a text, a Flask response, or a function of the request's body. The last one repeats."""
    app, queue = Flask(__name__), list(replies)
    app.bodies, app.headers, app.paths = [], [], []

    @app.post("/<path:_>")
    def complete(_):
        app.bodies.append(request.json)
        app.headers.append(dict(request.headers))
        app.paths.append(request.full_path.rstrip("?"))
        reply = queue.pop(0) if queue[1:] else queue[0]
        reply = reply(request.json) if callable(reply) else reply
        return completion(reply) if isinstance(reply, str) else reply

    return app


def reading(cannot_tell="", **fields):
    """A reply to the model reader."""
    return json.dumps({"thought": "", "cannot_tell": cannot_tell, "reading": None if cannot_tell else fields})


def use_judge(serve, monkeypatch, *replies, model="small"):
    app = service(*replies)
    monkeypatch.setenv("STWAB_JUDGE_URL", f"{serve(app)}/v1")
    monkeypatch.setenv("STWAB_JUDGE_MODEL", model)
    monkeypatch.setenv("STWAB_JUDGE_KEY", KEY)
    return app
