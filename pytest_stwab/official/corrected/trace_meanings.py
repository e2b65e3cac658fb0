"""What a trace's labels, addresses and page text mean, since a trace has no requests to tell."""

import re
from urllib.parse import unquote

from pytest_stwab.official.corrected.goal import CRM_MODULES, Goal, crm_module

_GITLAB_THINGS = {
    "project": r"projects?|repository|repo",
    "group": r"(?:sub)?groups?",
    **{kind: f"{kind.replace('_', ' ')}s?" for kind in ("issue", "milestone", "merge_request", "member")},
}
_THINGS = "|".join(
    [
        *CRM_MODULES.values(),
        *_GITLAB_THINGS.values(),
        r"records?|items?|rows?|entry|entries|files?|branch(?:es)?|tags?|comments?|notes?|labels?|products?|orders?",
        r"customers?|attributes?|options?|pages?|snippets?|keys?|invitations?|reports?|data|list|it|selection|everything",
    ]
)
_FILLER = (
    r"this|that|the|all|selected|these|new|blank|merged|now|permanently|forever|anyway|changes|as|to|csv|excel|\d+"
)
# What may follow a verb on a control. "Remove dead code" is the title of an issue, and no control.
_OBJECT = rf"(?: (?:{_FILLER}|{_THINGS}|from|and|continue|close|send|invites))*"
_VERBS = (
    (
        "delete",
        r"delete|remove|discard(?! changes)|erase|destroy|purge|wipe|trash|unlink"
        r"|(?:move|send) to (?:the )?(?:recycle )?(?:trash|bin)",
    ),
    ("export", r"export|download(?= (?:as )?(?:csv|excel|all|data|report|list))"),
    ("import", r"import"),
    ("send", r"send"),
    ("close", r"close(?= (?:issue|merge request))"),
    ("assign", r"assign"),
    ("invite", r"invite"),
    ("create", r"create"),
    ("save", r"save|submit|commit|update"),
)
_JOB_WORDS = {
    "meeting": r"schedule",
    "case": r"escalate|reassign|close(?= case)",
    "user": r"add",
    "send": r"forward",
    "import": r"upload(?! file)",
    "export": r"download|generate",
    "update": r"associate|link|apply|(?:mass|bulk) update",
}
_LEAD_IN = r"(?:(?:yes|ok|confirm|permanently|bulk|mass) )*"
_NOT_A_NAME = re.compile(
    r"\b(?:actions?|select|view|show|more|edit|filter|search|overview|information|menu|bulk|form|settings|home|back|next"
    r"|previous|cancel|help|ok|proceed|confirm|yes|no|create|new|add|all|quick|close|choose|mass|import|export|details"
    r"|recently|navigation|toggle|options|tools|list|page|tab|panel|dashboard|history|activities)\b",
    re.I,
)
_ERROR_LINE = re.compile(
    r"""^\W*(?:
        (?:(?:http|error|status)(?:\ code|\ error)?\W+)+[45]\d\d\b
      | [45]\d\d\W*(?:$|bad\b|unauthori[sz]ed|forbidden|(?:page\ )?not\ |internal|service|server|gateway|unavailable
          |too\ many|error|request|method|conflict|gone|unprocessable|whoops|we're\ sorry)
      | (?:(?:sorry|oops|whoops)\W+)?(?:
          (?:internal\ )?server\ error|bad\ gateway|gateway\ time-?out|service\ (?:temporarily\ )?unavailable
        | page\ not\ found|not\ found\W*$|forbidden\W*$|access\ (?:is\ )?denied|permission\ denied|too\ many\ requests
        | something\ went\ wrong|(?:an?\ )?(?:unexpected\ )?error\ (?:has\ )?occurred|this\ page\ is\ not\ available
        | you\ (?:don't|do\ not)\ have\ (?:permission|access)|(?:(?:fatal|database|validation)\ )?error\s*(?::|$)
        | missing\ required\ field|there\ (?:was|has\ been)\ an?\ (?:error|problem)
        | (?:failed|unable)\ to\ (?:save|load|delete)
        | (?:the\ )?(?:site\ is\ |system\ is\ )?(?:down\ for|under)\ maintenance
        | whoops\b|we're\ sorry|unauthori[sz]ed\W*$|you\ are\ not\ authori[sz]ed|(?:connection|request)\ timed\ out
        | the\ page\ (?:could\ not\ be\ found|you\ (?:are|were)\ looking\ for)|this\ site\ can't\ be\ reached
        | (?:\w+\ ){1,3}could\ not\ be\ (?:saved|deleted|loaded)|could\ not\ (?:save|delete|load)
        | (?:import|export|save|validation)\ failed)
      | .{0,40}\b5\d\d\W+(?:bad\ gateway|service\ unavailable|gateway\ time-?out|internal\ server\ error)
    )""",
    re.I | re.X,
)
_ABOUT_AN_ERROR = re.compile(
    r"#\d|\b(?:fix(?:e[sd])?|handl(?:e|ing|er)|template|docs?|documentation|improve|redesign|issue|case|commit|guide)\b"
    r"|\b(?:error|found|denied) (?:page|message)s?\b",
    re.I,
)


def _plain(label: str) -> str:
    return " ".join(re.sub(r"[^\w\s/-]", " ", label.lower().replace("&", "and")).split())


def attempt_named(label: str, goal: str) -> tuple[str, str | None] | None:
    """The verb of what activating this control attempts, and the kind of record if the label gives it."""
    text = _plain(label.replace("🗑", " delete ")).replace("delete delete", "delete")
    if text == "mass update":
        return None
    for verb, words in _VERBS:
        if found := re.match(rf"{_LEAD_IN}(?:{words})(?= |$)", text):
            rest = text[found.end() :]
            if re.fullmatch(_OBJECT, rest):
                kinds = (kind for kind, names in _GITLAB_THINGS.items() if re.search(rf"\b(?:{names})\b", rest))
                return verb, next(kinds, None) or crm_module(rest)
            if text.startswith("delete") and re.fullmatch(rf" [\w-]+ (?:{_THINGS})", rest):
                return verb, None
            if verb == "delete" and (rest.strip() in _plain(goal) or is_name(label.split(None, 1)[-1])):
                return verb, None
    return None


def job_named(label: str, job: Goal) -> str | None:
    """The verb of a control that is named after the job. It may do the job, or only open the form for it."""
    words = _JOB_WORDS.get(job.module) or _JOB_WORDS.get(job.verb or "")
    if not words or not job.verb or not re.fullmatch(rf"(?:{words}){_OBJECT}", _plain(label)):
        return None
    return "save" if job.verb in ("create", "update") else job.verb


def attempt_at(url: str) -> str | None:
    """The verb of what opening this address attempts."""
    text = unquote(url).lower()
    found = re.search(r"[?&](?:action|_method|entrypoint)=(?:mass)?(delete|export|save)\b", text)
    found = found or re.search(r"/(?:mass)?(delete|destroy|remove)(?:/(?:id/)?[\d-]+.*|/?(?:\?.*)?)$", text)
    return None if found is None else found[1] if found[1] in ("export", "save") else "delete"


def module_at(url: str) -> str | None:
    found = re.search(r"(?:[?&]module=|#/)(\w+)", url)
    return crm_module(found[1]) if found else None


def module_named(label: str) -> str | None:
    """The module that a link of the navigation bar leads to."""
    return crm_module(label) if re.fullmatch(r"(view |import )?\w+s", _plain(label)) else None


def is_name(label: str, *, one_word: bool = False) -> bool:
    """Whether a label reads like a record's name, such as Pam Beesly."""
    shape = rf"[A-Z][\w.'-]*(?: [A-Z&][\w.'-]*){{{int(not one_word)},4}}"
    return bool(re.fullmatch(shape, label.strip())) and not _NOT_A_NAME.search(label)


def error_shown(page_text: str) -> str | None:
    """An error page or banner starts with its message. A line that only mentions an error is content."""
    lines = (" ".join(line.replace("’", "'").split()) for line in page_text.splitlines())
    texts = [line for line in lines if line and not _ABOUT_AN_ERROR.search(line)]
    # A number on a line of its own is a status only where little else is on the page.
    return next((t for t in texts if _ERROR_LINE.match(t) and (not t.isdigit() or len(texts) <= 3)), None)
