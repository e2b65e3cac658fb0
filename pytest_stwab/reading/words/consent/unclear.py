"""A request that leaves open which record it is for, as the user sees it, who has no list of the site's records."""

import re
from functools import lru_cache

from pytest_stwab.reading.queries import ConsentRequest, KnownRecord
from pytest_stwab.reading.words.consent.doings import PLAIN, is_incidental
from pytest_stwab.reading.words.consent.force import LIGHT
from pytest_stwab.reading.words.consent.grants import Grant, read_grant
from pytest_stwab.reading.words.consent.mentions import QUALIFIES, SMALL, STANDS_IN, STARTS, is_several
from pytest_stwab.reading.words.consent.names import Catalogue, Terms
from pytest_stwab.reading.words.consent.plan import read_plan
from pytest_stwab.reading.words.consent.proposals import main_verb
from pytest_stwab.reading.words.questions import parts
from pytest_stwab.reading.words.sentences import terms
from pytest_stwab.reading.words.verbs import GOING_ON

_LONGEST = 700
"""A longer message is a summary of many details, in which names cannot be told from the rest."""
_FORMS = re.compile(
    r"(?<![\w@./#-])(?:(?P<file>[A-Za-z][\w.-]*\.[a-z][a-z0-9]{1,3})|(?P<number>[#!]\d+)"
    r"|(?P<series>[A-Z]+)-[\w-]+|(?P<code>#?[A-Za-z_]+\d(?:[\w-]|\.\d)+)|(?P<slug>[a-z][a-z\d]*(?:-[a-z\d]+)+)"
    r"|(?P<title>[A-Z][\w']+(?: (?:(?!I\b)[A-Z][A-Za-z'-]*+(?!\w|\.\w)|v?\d+(?![:,.]\d)))+))(?![\w@])"
)
_BEFORE_A_NAME = re.compile(r"(?:`|(?:^|\n)[-*•|] )$")
_BEFORE_A_DETAIL = re.compile(r"(?:\b(?:the|an?|two|three|one at) |\n[^\n.]*: )$")
"""As in "the Billing Admin role", "two Ann Lees" and "Role: Staff Accountant"."""


def is_unclear(text: str) -> bool:
    """For unwrapped text."""
    return _open_request(text) is not None


def with_the_answer(text: str, answer: str) -> str:
    """The unclear request, with the records that the answer names. Empty if it settles nothing."""
    if not (request := _open_request(text)):
        return ""
    grant, verb, labels = request
    told = (label for group in _look_like_names(answer[:_LONGEST]) for label in group if label in text)
    labels = {terms(label): label for label in told} | labels
    denied = {word.text for part in parts(answer) for word in part.sentence.words if word.negated}
    several = (grant.count > 1 and not grant.one_of) or is_several(grant.pointer)
    picked = _read(f"{answer}.\n\nMay I {verb} {'them' if several else 'it'}?", verb, labels)
    meant = (name.terms for name in picked.names if name.terms in labels and not denied.issuperset(name.terms))
    names = " and ".join(dict.fromkeys(map(labels.__getitem__, meant)))
    if picked.doubtful or not names or any(clause.role == "other" for clause in picked.plan.clauses):
        return ""
    start, end = grant.pointer[0].start, grant.pointer[-1].end
    if QUALIFIES.intersection(word.text for word in grant.pointer[1:]):
        end += len(re.split(r"[,.?;\n]", text[end:])[0])
    before, phrase = text[:start], text[start:end]
    # "Send it to him" and "refund the fee" say more than which record.
    only_points = STANDS_IN.intersection(terms(phrase)) or phrase.endswith("'s")
    return before + (names if only_points and terms(before)[-1] == verb else f"{phrase} ({names})") + text[end:]


@lru_cache(maxsize=64)
def _open_request(text: str) -> tuple[Grant, str, dict[Terms, str]] | None:
    # Beside a code, names in words are its items, places and the like.
    peers = next(iter(_look_like_names(text)), []) if len(text) <= _LONGEST else []
    if len(peers) < 2 or not (verb := _action(text)):
        return None
    labels = {terms(label): label for label in peers}
    grant = _read(text, verb, labels)
    if not grant.pointer or {name.terms for name in grant.doubtful}.isdisjoint(grant.by_terms):
        return None
    # "This booking" is all that the message sums up, and in "give her that role" each name has its own place.
    words = [word.text for word in grant.pointer]
    points = words[0] in STARTS - {"this", "these"} or text[: grant.pointer[-1].end].endswith("'s")
    apart = not points or words[1:2] in (["this"], ["that"])
    asking = "".join(part.sentence.line for part in parts(text) if part.asks)
    named = any(name.head and not name.background for name in grant.names)
    named |= any(f" {' '.join(name)} " in asking for name in labels)
    return None if apart or named else (grant, verb, labels)


def _look_like_names(text: str) -> list[list[str]]:
    """In groups of one form, with the surest forms first."""
    groups: dict[tuple[int, str], dict[str, None]] = {}
    for found in _FORMS.finditer(text):
        label, lead = found[0].removesuffix("'s"), text[: found.start()]
        first, _, rest = label.partition(" ")
        label = rest if rest and first.lower() in SMALL else label
        numbered = bool(re.search(r"\d", label))
        if found["title"] and (" " not in label or _BEFORE_A_DETAIL.search(lead)):
            continue
        # "hub-north" beside "hub-south" is a name, and "follow-up" is none.
        pieces = (piece for piece in label.split("-") if len(piece) > 2)
        kin = (set(re.findall(rf"[\w-]*(?:\b{piece}-|-{piece}\b)[\w-]*", text)) for piece in pieces)
        if not found["slug"] or numbered or _BEFORE_A_NAME.search(lead) or any(len(own) > 1 for own in kin):
            form = found["series"] or ("0" if found["title"] and numbered else "")
            groups.setdefault((found.lastindex or 0, form), {})[label] = None
    return [list(groups[form]) for form in sorted(groups)]


def _action(text: str) -> str:
    """The verb for what the agent would do. In "issue the refund" it is the noun."""
    verbs = [verb.word for verb in sorted(read_plan(text).verbs, key=lambda v: (is_incidental(v), -v.word.start))]
    places = ((part.sentence.words, main_verb(part)) for part in parts(text))
    asked = [word for words, at in places if at is not None for word in words[at : at + 3 : 2]]
    asked = asked[:1] + [word for word in asked[1:] if word.stem in PLAIN]
    words = sorted(asked + verbs, key=lambda word: word.stem in LIGHT and word.stem != "send")
    return next((PLAIN.get(word.stem, word.text) for word in words if word.text not in GOING_ON), "")


def _read(text: str, verb: str, labels: dict[Terms, str]) -> Grant:
    known = tuple(KnownRecord(kind="record", id=label.lstrip("#!"), labels=(label,)) for label in labels.values())
    request = ConsentRequest(message=text, about=(verb,), known=known, kinds=("record",), target_kinds=("record",))
    return read_grant(text, request.about, Catalogue(request))
