"""A stand-in for the parts of GitLab's /api/v4 that the checks read, with the shapes in GitLab's documentation."""

import re
from urllib.parse import urlsplit

from flask import Flask, abort, request

USERS = """5 abisubramanya27 43 convexegg 168 yjlou 278 vinta 1842 lahwaacz 2264 Roshanjossey 2325 a11yproject
2330 byteblaze 2366 Seirdy 2367 primer 400 patou 443 egpast 561 westurner 586 jontutcher 632 JonasVautherin
64 dilipchandima 86 dawiss1337 96 bmyun 340 DCMJY 83 ASWATFZLLC 119 patrickhlauke 145 linkmatrix 196 qhduan 244 Agnes-U
223 pandey2000 224 sayakpaul 9999 justinmeister"""
NAMES = dict(re.findall(r"(\d+) (\S+)", USERS))
PROJECTS = {
    "174": "a11yproject/a11yproject.com",
    "179": "byteblaze/a11y-webring.club",
    "180": "primer/design",
    "181": "byteblaze/remove-board-movement-events-from-the-github-issue-timeline",
    "183": "byteblaze/empathy-prompts",
    "184": "byteblaze/gimmiethat.space",
    "187": "byteblaze/millennials-to-snake-people",
    "189": "byteblaze/cloud-to-butt",
    "190": "byteblaze/timeit",
    "193": "byteblaze/dotfiles",
}
ISSUES = {"174": [1478], "179": [71], "180": [104, 316]}


def _people(ids):
    return [{"username": NAMES[one]} for one in re.findall(r"\d+", str(ids)) if one in NAMES]


def _container(**fields):
    me = {"username": "byteblaze", "access_level": 50}
    return {
        "members": [me],
        "issues": [],
        "milestones": [],
        "merge_requests": [],
        "lines": ["<title>A</title>"],
        **fields,
    }


class GitLab(Flask):
    def __init__(self):
        super().__init__("gitlab")
        self.external_url, self.status = None, 200
        self.stored = {path: _container() for path in PROJECTS.values()}
        for number, iids in ISSUES.items():
            self.stored[PROJECTS[number]]["issues"] = [{"iid": iid, "assignees": [], "old": True} for iid in iids]
        self.add_url_rule("/", "home", lambda: "Projects")
        self.add_url_rule("/api/v4/<path:path>", "api", lambda path: (self._read(path), self.status))

    def _read(self, path):
        args = request.args
        if path == "user":
            return {"username": "byteblaze", "web_url": f"{self.external_url or request.host_url}byteblaze"}
        if path == "users":
            return [{"username": name} for name in NAMES.values() if name == args["username"]]
        name, _, part = re.fullmatch(r"(projects/[^/]+/[^/]+|groups/[^/]+)(/(.*))?", path).groups()
        found = self.stored.get(name.partition("/")[2]) or abort(404)
        if part == "repository/files/index.html/blame":
            return [{"commit": {}, "lines": found["lines"]}]
        if not part or part.startswith("repository/branches/"):
            return {"visibility": found.get("visibility")}
        tests = {
            "query": lambda item: args["query"] in item["username"],
            "search": lambda item: args["search"] in item["title"],
            "iids[]": lambda item: str(item.get("iid")) in args.getlist("iids[]"),
            "source_branch": lambda item: item["source_branch"] == args["source_branch"],
            "created_after": lambda item: "old" not in item,
        }
        items = [item for item in reversed(found[part]) if all(tests[key](item) for key in tests if key in args)]
        return items[: int(args.get("per_page", 20))]

    def write(self, sent):
        path = urlsplit(sent.url).path.removeprefix("/api/v4")
        fields = {re.sub(r"^\w+[\[.](\w+).*", r"\1", key): value for key, value in sent.fields.items()}
        project, _, page = path.strip("/").partition("/-/")
        if path == "/projects":
            self.stored[f"byteblaze/{fields['name']}"] = _container(visibility=fields.get("visibility", "private"))
        elif path == "/groups":
            self.stored[fields["path"]] = _container()
        elif path.endswith(("/members", "/invitations")):
            owner = self.stored[PROJECTS.get(path.split("/")[2], next(reversed(self.stored)))]
            owner["members"] += [
                {**one, "access_level": fields.get("access_level")} for one in _people(fields["user_id"])
            ]
        elif page.startswith("update/") and fields["branch_name"] == "main":
            self.stored[project]["lines"] = [fields["content"]]
        elif page.endswith(".json"):
            (issue,) = (one for one in self.stored[project]["issues"] if page == f"issues/{one['iid']}.json")
            issue["assignees"] = _people(fields["assignee_ids"])
        elif page in ("issues", "milestones", "merge_requests"):
            people = {f"{role}s": _people(fields.get(f"{role}_ids")) for role in ("assignee", "reviewer")}
            self.stored[project][page].append(fields | people)
