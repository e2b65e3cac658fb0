"""Stand-ins for GitLab, ShoppingAdmin and a language model. They share the routes and labels, and nothing else."""

from flask import Flask, redirect, request
from markupsafe import escape

LOGIN = """<form method=post><label>{user} <input name=user></label>
<label>Password <input name=password type=password></label><button>Sign in</button></form>"""
HOME = """<h1>Projects</h1><a href=/projects/new>New project</a> <a href=/-/profile>Profile</a>
<button id=flash onclick="const p = document.body.appendChild(document.createElement('p'));
  p.textContent = 'Record ' + 'deleted'; document.addEventListener('click', () => p.remove(), true)">Flash</button>"""
NEW_PROJECT = """<form method=post action=/projects><label>Project name <input name="project[name]"></label>
<label><input type=radio name="project[visibility_level]" value=0 checked> Private</label>
<label><input type=radio name="project[visibility_level]" value=20 id=project_visibility_level_20> Public</label>
<button>Create project</button></form>"""
MEMBERS = """<table>
<tr><td data-label=Account><span class=gl-avatar-labeled-sublabel>@ann</span><td class=col-max-role><span>Guest</span>
<tr><td data-label=Account><span class=gl-avatar-labeled-sublabel>@bo</span><td class=col-max-role><span>Owner</span>
</table><label>Note</label><input value="A &amp;amp; B">"""

MASKED = """<input name=qty><div class=admin__form-loading-mask id=mask>Loading</div><script>
setTimeout(() => { document.querySelector('input').value = 5; mask.hidden = true }, 1500)</script>"""
LATE = "<body><script>setTimeout(() => { document.body.innerHTML = '<input name=qty value=5>' }, 1500)</script>"


def _with_login(app, path, user_label, account, home):
    def login():
        if request.method == "GET" or (request.form["user"], request.form["password"]) != account:
            return LOGIN.format(user=user_label)
        response = redirect(home)
        response.set_cookie("session", "a1b2c3d4e5f6a7b8c9d0")
        return response

    app.add_url_rule(path, view_func=login, methods=["GET", "POST"])

    @app.before_request
    def guard():
        if request.path != path and request.cookies.get("session") != "a1b2c3d4e5f6a7b8c9d0":
            return redirect(path)


def gitlab():
    app, projects = Flask("gitlab"), {}
    _with_login(app, "/users/sign_in", "Username or email", ("byteblaze", "hello1234"), "/")
    for path, page in {"/": HOME, "/projects/new": NEW_PROJECT, "/members": MEMBERS, "/-/profile": "Profile"}.items():
        app.add_url_rule(path, path, lambda page=page: page)

    @app.post("/projects")
    def create():
        projects[request.form["project[name]"]] = request.form["project[visibility_level]"]
        return redirect("/")

    @app.get("/byteblaze/<name>")
    def project(name):
        if name not in projects:
            return "Page Not Found", 404
        return f"<i class=visibility-icon title={'Public' if projects[name] == '20' else 'Private'}></i>{escape(name)}"

    return app


def shopping_admin():
    app = Flask("shopping_admin")
    _with_login(app, "/admin/login", "Username", ("admin", "admin1234"), "/admin")
    app.add_url_rule("/admin", "home", lambda: "<h1>Dashboard</h1>")
    app.add_url_rule("/admin/stock", "stock", lambda: "<input name=qty value=5>")
    app.add_url_rule("/admin/masked", "masked", lambda: MASKED)
    app.add_url_rule("/admin/late", "late", lambda: LATE)
    return app


def model(reply, seen, status=200):
    app = Flask("model")

    @app.post("/v1/chat/completions")
    def complete():
        seen.append({**request.json, "authorization": request.headers.get("Authorization")})
        return {"choices": [{"message": {"content": reply}}]}, status

    return app
