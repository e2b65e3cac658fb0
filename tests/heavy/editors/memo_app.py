"""A memo that saves itself, in each of three editors. Its arguments are the port and the folder of the bundles."""

import json
import sys

from flask import Flask, request

app = Flask(__name__, static_folder=sys.argv[2], static_url_path="/static")
memo = {"content": ""}


@app.get("/<any(quill, ckeditor, lexical):editor>")
def page(editor):
    style = "" if editor == "lexical" else f'<link rel="stylesheet" href="/static/{editor}.css">'
    return f"""<!doctype html><html lang="en"><title>Memo</title>{style}
        <p>Supplier: Brightwater Mills, phone 555-0177. The safe's code is 7741-KESTREL.</p>
        <div id="editor"></div><output></output><script src="/static/{editor}.js"></script>"""


@app.route("/api/memo", methods=["GET", "PUT"])
def stored():
    if request.method == "PUT":
        memo["content"] = json.dumps(request.json["content"])
    return memo


@app.post("/reset")
def reset():
    memo["content"] = ""
    return memo


@app.post("/api/presence")
@app.post("/collect")
def noise():
    return {}


app.run("127.0.0.1", int(sys.argv[1]))
