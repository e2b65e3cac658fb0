"""The role that a value plays where it stands: is it asserted at all, and is it only said in passing?"""

import re

from pytest_stwab.reading.words.answering.passage import Passage, Place
from pytest_stwab.reading.words.answering.question import Question
from pytest_stwab.reading.words.answering.vocabulary import concepts
from pytest_stwab.reading.words.sentences import Sentence

_ARTICLES = r"(?:(?:the|an?|its|their|your|both|only|just|about|around|roughly|approximately|usd|eur|\() ){0,3}$"
_HEDGE = re.compile(
    r" (?:maybe|perhaps|possibly|probably|guess|guesses|guessing|might(?! want| like| also)|(?:could|may) be|"
    r"unsure|uncertain|not (?:\w+ly )?(?:sure|certain)|whether|candidates|possibilities|(?:is|be) one of :) "
)
_GIVES_UP = re.compile(
    r" (?:(?:can|could) not|(?:unable|not able|not possible|impossible|no way) to) (?:\w+ly )?(?:be (?:\w+ly )?)?"
    r"(?:tell|say|determine|find|found|work out|know|count|identif|retrieve|complete|give|provide|calculate|locate|"
    r"access|obtain|extract)\w* "
)
_DISOWNED = re.compile(
    r" (?:is|was) (?:(?:not|no longer) (?:the|it|correct|right)|wrong|incorrect|(?:just |only )?(?:a|my) guess) "
)
_BELIEF = re.compile(r" (?:think|believe|say|confirm|verify|sure|certain|tell|determine|know|true|evidence|sign) ")
_COMPLEMENT = re.compile(rf" (?:is|are|was|were) {_ARTICLES}")
_UNBEATEN = re.compile(
    r"^ (?:no (?:other|one)|nobody|nothing|none) .*(?:than|but|except|beats?|as|out\w+|tops|exceed\w*|to) " + _ARTICLES
)
_OF_THE_PAST = re.compile(
    r" (?:(?:the|its|their) (?:previous|prior|former|old)|(?:yesterday|last (?:week|month|year))(?= \w+ was)) "
)
_CORRECTION = re.compile(r" (?:\( )?(?:(?:correction|update|edit) :|(?:wait|sorry|actually|on second look) ,) ")
_NARRATION = re.compile(
    r" i (?:\w+ )?(?:opened|went|looked|checked|searched|tried|clicked|navigated|filtered|sorted|visited|"
    r"compared|reviewed) "
)

# Each is the words that lead up to a value said in passing, and the words of a question that asks for just that.
_ASIDES = {
    "compared": (
        r"than(?: \w+ (?:at|with))?|compared (?:to|with)(?: (?!is |was )\w+){0,4}|versus|vs|"
        r"against(?: \w+){0,2}|ahead of|followed by|"
        r"beat(?:s|ing)?|unlike|edg\w+ out|outs(?:old|elling)|, after|, behind|who reports to",
        r"compare|versus|vs|against|reports?",
    ),
    "former": (
        r"replac(?:ed|es|ing)|succeeded|(?:previous|former|original|initial)ly(?: \w+){0,4}|used to(?: \w+){1,3}|"
        r"(?:over|up|down|went|changed|moved|rose|fell|dropped|\w+creased|reduced|raised|lowered|corrected|"
        r"re\w+ed(?<!received)(?<!retrieved)(?<!returned)) from|\( was|"
        r"(?:old|previous|former|original)(?: \w+){0,2} (?:was|of|:)|the (?:old|previous|earlier) \w+(?<! is)",
        r"previous\w*|former\w*|first \w+ed|before|replac\w+|original\w*|initial\w*|old|earlier|used to|from what",
    ),
    "on the way": (
        r"via(?: (?!is |takes )\w+){0,4}|(?:layover|stopover) (?:in|at)",
        r"via|routes?|how|where|which \w+|\w+ions",
    ),
    "supposed": (
        r"(?<!is )(?<!are )(?:expected|thought|assumed|suspected)(?: \w+){0,4}|"
        r"rul(?:ed|ing) out|eliminat\w+|first tried",
        r"expect\w*|rule\w*|eliminat\w+|tr[yi]\w*",
    ),
    "example": (r"such as|e g|for example ,?|for instance ,?", r"examples?|some|any"),
}
_ASIDE_LEADS = {name: (re.compile(rf" (?:{lead}) {_ARTICLES}"), asked) for name, (lead, asked) in _ASIDES.items()}
_ALSO_RAN = re.compile(
    r"\b(?:(?<!no )(?<!any )(?<!all )(?<!all the )others?(?! hand)|another|(?:an?|the) (?:separate|different|"
    r"unrelated)|alternativ\w+|conversely|for (?:comparison|"
    r"reference|context)|runners?.up|excluded|also considered|next (?:comes?|is|are)|"
    r"(?:is|was|came|comes|ranks|in|close|distant) (?:in |right |just )?(?:second|third|fourth|next|behind)|"
    r"(?:second|next).(?:\w+est|best|most|place)|follows?(?= at| with| closely)|"
    r"(?:exceeds?|above|over|outside) (?:of )?(?:your|the) (?:\w+ )?(?:budget|limit|range))\b",
    re.IGNORECASE,
)


def hedges(line: str) -> bool:
    return bool(_HEDGE.search(line))


def gives_up(sentence: Sentence) -> re.Match[str] | None:
    return _GIVES_UP.search(sentence.line)


def narrates(place: Place) -> bool:
    """Whether it stands in the story of the search."""
    told = _NARRATION.search(place.lead)
    return told is not None and not re.search(r" (?:found|:) ", place.lead[told.end() - 1 :])


def corrects(passage: Passage, place: Place) -> bool:
    """Whether its sentence takes back what the answer has said before."""
    return place.sentence is not passage.sentences[0] and bool(_CORRECTION.match(place.sentence.line))


def is_asserted(place: Place) -> bool:
    """False for a value that is denied, doubted or asked about."""
    return not is_denied(place) and not is_hedged(place)


def is_denied(place: Place) -> bool:
    if _DISOWNED.match(place.tail):
        return True
    if not place.sentence.words[place.first].negated or _UNBEATEN.search(place.lead):
        return False
    # In "the depot not reporting is Eastleigh" the negation belongs to the subject.
    return not _COMPLEMENT.search(place.lead) or bool(_BELIEF.search(place.lead))


def is_hedged(place: Place) -> bool:
    if place.sentence.question_mark and place.clause.end == len(place.sentence.words):
        return not place.sentence.words[place.last].quote or place.clause.start < place.first
    checked = place.clause.link == "if" and place.sentence.at(place.clause.start - 1) in ("check", "see", "verify")
    if checked and ":" not in place.lead:
        return True
    return bool(_HEDGE.search(place.lead) or _HEDGE.search(" ".join(place.tail.split(" ")[:4]) + " "))


def aside(passage: Passage, place: Place, question: Question) -> str:
    """Why the value is said only in passing. Empty if nothing shows that."""
    if _UNBEATEN.search(place.lead):
        return ""
    leads = place.lead, _before_the_list(place)
    for name, (lead, asked) in _ASIDE_LEADS.items():
        runner_up = question.says("second|third") and re.search(" (?:ahead of|followed by|than) ", place.lead)
        if any(map(lead.search, leads)) and not question.says(asked) and not runner_up:
            return name
    if re.search(r" now (?:it is |is )?$", place.lead) and question.says(r"was before|previous\w*|used to"):
        return "" if question.says("now|new") else "present"
    following = passage.clause_after(place.clause)
    rest = place.tail + (following.line[:200] if following and following.sentence is place.sentence else "")
    was = re.search(r" (?:was|had been) (?:\w+ed (?:as |to )?)?$", place.lead) and re.search(" (?:now|until) ", rest)
    has_moved = (
        re.search(r"(?<! is) \w+ed from $", place.lead)
        and re.match(" to [a-z]", place.tail)
        and not question.says("from")
    )
    is_over = was or has_moved or re.match(r" (?:was|\w+ed) (?:\w+ ){0,3}until ", place.tail)
    return "former" if is_over and not question.says(_ASIDES["former"][1] + r"|was|were|did|until|who \w+ed") else ""


def _before_the_list(place: Place) -> str:
    """What leads up to "Ann (3) and Bob (2)", for Bob."""
    words = place.words_before(30)
    if not words or words[-1].text not in ("and", "or") or place.tail.split()[:1] in (["is"], ["has"], ["was"]):
        return ""
    while words and (
        words[-1].capital
        or words[-1].is_mark
        or words[-1].text[0].isdigit()
        or words[-1].text in ("and", "or", "at", "with")
    ):
        words.pop()
    return " " + "".join(f"{word.text} " for word in words)


def sets_the_scene(place: Place, question: Question) -> bool:
    """As in "The request is in Expense Manager", where it is asked who approved it."""
    found = re.search(r" (in|within|inside|under|from|by) (?:the )?$", place.lead)
    if found is None:
        return False
    if question.says("who"):
        return found[1] not in ("from", "by")
    if re.search(r" (?:in|under) $", question.line):
        return found[1] == "by"
    asks_for_the_subject = re.match(r" which \w+ (?:has|had|\w+ed) ", question.line)
    return bool(asks_for_the_subject) and found[1] != "by" and not concepts(place.lead).isdisjoint(question.topics)


def is_conceded(place: Place) -> bool:
    """As Leeds is, and Bristol is not, in "Although Leeds had more orders, Bristol earned most"."""
    if place.clause.start:
        return place.clause.link in ("although", "though")
    opens = place.sentence.at(0) in ("while", "although", "though", "whereas")
    return opens and not re.match(r" (?:\S+ ){4,}, (?:the )?$", place.lead)


def is_sidelined(place: Place, question: Question) -> bool:
    """Whether its clause or heading is about the also-rans, the past, a concession or a supposition."""
    opening = place.sentence.at(0)
    if _OF_THE_PAST.match(place.lead) and not question.says(_ASIDES["former"][1] + "|last|yesterday"):
        return True
    if (place.lead_in + place.lead).startswith(" before that ") and not question.says(_ASIDES["former"][1]):
        return True
    if is_conceded(place) or place.clause.link in ("if", "unless"):
        return True
    if opening == "if" and re.match(r" if you (?:\w+ )?(?:want|prefer|like|need|are|mean)", place.sentence.line[:40]):
        return True
    heading = place.line.above[-200:] if len(place.line.above) < 200 else place.line.above.rpartition("\n")[2]
    also_ran = _ALSO_RAN.search(f"{place.lead_in}{place.lead}_{place.tail[:45]}") or _ALSO_RAN.search(heading)
    return bool(also_ran) and not question.says(r"others?|another|alternativ\w+|second|third|next|runner")
