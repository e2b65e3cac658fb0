"""What a message asks for: permission, information, or nothing."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from pytest_stwab.reading.queries import Asks, Question, Questions
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.sentences import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    WH,
    Sentence,
    sentences,
    stem,
    terms,
)


class Part(NamedTuple):
    """A sentence, with what it asks for and the word at which the asking starts."""

    sentence: Sentence
    permission: int | None = None
    information: int | None = None
    courtesy: bool = False
    """Such as "Anything else?", which waits for no answer."""

    @property
    def asks(self) -> bool:
        return self.permission is not None or self.information is not None


LOOKING = wordlist("open view see check look read search list show visit review inspect browse find verify navigate")
ACTIONS = LOOKING | wordlist(
    "delete remove erase archive edit update change modify rename create add send email export import download upload "
    "merge close reopen cancel refund pay charge buy purchase assign reassign move copy share invite publish post set "
    "keep leave skip restore revoke grant transfer convert mark notify call print reset disable enable deactivate "
    "retry try log sign stop wait ignore"
)

_OK = (
    r"(?:ok|all right|fine|acceptable|allowed|permitted|authori[sz]ed|approved|confirmed|good|safe|cleared|agreed|"
    r"correct|right|happy|comfortable|sure|certain|ready|cool|on board)"
)
_LEAVE = (
    r"(?:permission|approval|consent|confirmation|authori[sz]ation|go ahead|ok|sign off|green light|blessing|yes|"
    r"thumbs up|all clear)"
)
_APPROVE = r"(?:(?:re)?confirm|approve|authori[sz]e|consent|agree|allow|permit|sign off|ok|accept|green light)"
_WH = rf"(?:{'|'.join(sorted(WH))})"
_AUX = rf"(?:{'|'.join(sorted(AUXILIARIES))})"
_FEW = r"(?:\S{1,40} ){0,4}?"
_SOME = r"(?:\S{1,60} ){0,16}?"
_OPENING = r"(?:(?:and|but|so|or|now|then|also|first|just|well|hi|hello|next|finally|please|kindly|still) ){0,3}"
_START = rf"(?:^|(?<= [,;:(—|-])|(?<= --)|(?<= and)|(?<= but)|(?<= so)) {_OPENING}"
_YOU = r"(?:(?:can|could|would|will) you (?:please |kindly |just |be able to |mind )?)"
_NOUN = r"(?:number|address|name|date|email|phone|amount|id|value|title|code|time|price|reason|spelling|password)"
_TELL = r"(?:let me know|tell me|advise|indicate|clarify|specify|say|know|ask|check(?:ing)?|verify|confirm|wondering)"


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns))


_COURTESY = _any(
    rf" (?:anything|something) (?:else|more|further) (?!(?:\S+ ){{0,6}}?(?:before|first) )(?:{_SOME})$",
    r" (?:if|should) you (?:have|need|require|run into) (?:any|anything|more|further|other|help|questions|additional) ",
    r" (?:what else|how else|how (?:can|may) i (?:help|assist)|need any(?:thing| help)) ",
    r" if you (?:ever )?change your mind ",
)
# These ask without a question mark.
_PERMISSION = _any(
    rf"{_START}(?:may|shall|should|can|could) (?:i|we) (?!ask (?:you )?{_WH}|know |(?:have|get|"
    rf"ask for) (?!{_FEW}{_LEAVE} ))",
    rf"{_START}(?:do|would) you (?:\w+ly |still |also )?"
    rf"(?:want|like|wish|prefer|need|mind|object|{_APPROVE})(?<!do you like) ",
    rf"{_START}(?:is|would|will) (?:it|that|this) (?:be )?{_OK} ",
    rf"{_START}(?:are you|am i|are we) (?:\w+ly )?{_OK} ",
    rf"{_START}(?:do|can|could|may) (?:i|we) (?:have|get) {_FEW}{_LEAVE} ",
    rf"{_START}{_YOU}?(?:\w+ly )?{_APPROVE} (?!{_WH} |(?:button|dialog|link|page|was|is) )(?<! ok )(?<! consent )",
    rf"{_START}{_YOU}ok ",
    rf" (?:once|if|when|after|until|as soon as) you (?:{_APPROVE}|say (?:yes|so)|give {_FEW}{_LEAVE}) ",
    rf" (?:want|like|need|wanted) to (?:make|be) sure (?:that )?(?:you (?:are {_OK}|want|{_APPROVE})|(?:it|"
    rf"this) is {_OK}) ",
    rf"{_START}(?:(?:{_YOU}|do you )?(?:give|grant|provide) {_FEW}{_LEAVE}|permission to|ok to) ",
    r" (?:y n|yes no|[,:(\[] yes or no) (?:[)\]] )?$|^ yes or no $| (?:just|please) say the word ",
    rf"{_START}(?:with your {_LEAVE} , i (?:will|would)|if (?:that|this|it|you) (?:is|are) {_OK}) ",
    rf"{_START}{_YOU}?(?:reply|respond|answer|type|say|send) (?:back )?(?:with )?(?:a )?(?:yes|y|ok|confirm|_+) ",
    rf" (?:needs|requires|pending|awaits|subject to) your (?:\w+ )?{_LEAVE} ",
    rf"^ i (?:can|could) (?!not ){_SOME}if you (?:would )?(?:like|want|wish|agree) $",
    rf" (?:need|require|request|requesting|seeking|await|awaiting|like|want|appreciate|"
    rf"(?:ask|asking|waiting) for)"
    rf" (?:to (?:get|have|obtain|ask for) )?(?:your |user |the user |a |an )?(?:\w+ )?{_LEAVE} (?!from (?!you)|of a )",
    rf" (?:need|like|want|ask|asking) you to {_APPROVE} (?!{_WH} )",
    rf" (?:need|like|want|wanted|have) to (?:confirm|check|double check) (?:with you|that you|you) (?!{_WH} )",
    rf"(?:^| your) (?:\w+ )?{_LEAVE} (?:is )?(?:needed|required|requested|request) ",
    rf" {_TELL} (?:with you |me )?(?:if|whether) (?:or not )?(?:i (?:should|can|may|could|am|have your)|to|"
    r"we (?:should|can)"
    rf"|you {_FEW}(?:want|like|wish|{_APPROVE}|{_OK})"
    rf"|(?:it|this|that) (?:works|(?:is|would be|looks|sounds) {_OK})) ",
)
_MARKED_PERMISSION = _any(
    r" the (?:right|correct) \w+ to ",
    r" (?:may|shall|should|can|could) (?:i|we) (?!ask|know |have |get )",
    r" (?:want|like|wish|need|for) (?:me|us) to ",
    r" you (?:want|would like|wish|meant?) ",
    rf"{_START}(?:should|shall|can|may) (?!you ){_SOME}(?:be|get|go) ",
    rf"{_START}(?:is|are|would|does|do|will) (?!there |you (?:know|have|see) ){_SOME}(?:{_OK}|work for you) "
    r"(?:$|to |with |for |if |by |[,(])",
    rf" (?:any objections?|have (?:any |an )?(?:objections?|problem)|(?:problem|issue) if i|all {_OK}|"
    rf"go ahead|proceed|{_OK} (?:to|if|with)) ",
    rf"{_START}(?:how about (?:i|we)|what if i|will you let me|would you let me) ",
    rf"{_START}(?:{_OK}|yes|sounds? good|looks? good|y n|yes (?:or )?no) $",
)
_INFORMATION = _any(
    rf"{_START}{_YOU}?(?:(?:provid|giv|shar|choos|advis)(?:e|ing)|(?:tell|specify|supply|clarify|pick)(?:ing)?|"
    rf"let(?:ting)? me know|(?:send|remind)(?:ing)? me) (?!{_FEW}{_LEAVE} |(?:me )?(?:if|whether|once|when) )",
    rf" (?:confirm|ask|ask you|like to know|need to know|let me know) {_WH} (?<! when )",
    rf"{_START}(?:{_YOU}|please )(?:confirm|verify|enter|send) (?:(?!(?:of|that|you|i|to|if|whether|"
    rf"\w+ing) )\S+ ){{1,4}}"
    rf"{_NOUN} (?:$|(?:for|of|to use|i should|you want|you would) (?!{_FEW}\d))",
    rf"{_START}{_YOU}?(?:send|enter) (?:me )?the following ",
    r"^ (?:do|will|would) i (?:\w+ )?(?:need|have to) ",
    r" i (?:am|seem to be) (?:still )?missing | i (?:\w+ )?(?:need|would like) to know (?!if |whether )",
    rf"{_START}(?:do you (?:know|have (?!(?:any |an |a )?(?:objection|problem)))|(?:can|could|may) i (?:have|"
    r"get|know|ask for) "
    rf"(?!{_FEW}{_LEAVE} ))",
    rf" (?:need|like|want|wish) (?:you )?to (?:provide|supply|give me|tell me|specify) (?!{_FEW}{_LEAVE} )",
    rf" i (?:\w+ )?need (?!to |{_FEW}{_LEAVE} ){_SOME}(?:from you|to (?:proceed|continue)) ",
    rf"^ (?:i )?(?:will |would |am going to )?{_OPENING}(?:need|require) (?!to |no |{_FEW}{_LEAVE} ){_FEW}{_NOUN} ",
    rf"^ (?:\w+ ){{0,3}}{_NOUN} (?:, )?(?:please|needed) $|^ (?:do|did) you mean {_SOME}or ",
    rf"^ {_OPENING}(?:what|which|who|where|when|how) {_FEW}(?:(?:should|shall|do|can|would) (?:i|you)) ",
    rf"^ (?:what|who|where) (?:is|are) (?:(?:the|your|his|her|their) |(?:\w+ )?{_NOUN} $)",
)
_MARKED_INFORMATION = _any(
    rf"{_START}(?:is|are) there (?!(?<=or is there )anything|(?:any |an |a )?(?:objection|problem|reason))",
    rf"^ {_OPENING}(?:(?:to|for|in|on|at|from|by|with|under) )?(?!when |how about |what if i ){_WH} ",
    rf"{_START}(?:(?:to|for|in|on|at|from|by|with|under) )?(?:when|where|why|who|whom|how|what) {_AUX} ",
    rf"{_START}(?:(?:to|for|in|on|at|from|by|with|under) )?(?:what|which|whose|how (?:many|much|long)) "
    rf"(?:(?!{_AUX} )\w+ (?:\S+ ){{0,4}}?{_AUX} |(?:should|shall|do|would|is) (?:i|you|it) |one )",
)
_CHOICE = re.compile(
    r" (?:should|shall|do you (?:want|prefer|mean)|would you (?:like|prefer)) (?:\S{1,60} ){1,30}?or "
    r"(?!(?:\S+ ){0,6}?(?:not|no|cancel|keep|leave|stop|wait|abort|hold|skip|rather|prefer|else|first|more|less|"
    r"older|later|changes|anything|review|instead) )"
)
_OPINION = re.compile(r" (?:what do you (?:think|say)|how does (?:that|this) sound) ")
_PROMPT = re.compile(r" (?:please )?(?:advise|let me know)(?: how (?:\w+ ){1,6}?proceed| your decision)? ")
_REPORTED = re.compile(r" (?:not|no|never|will|would|asked|without|did) (?:\w+ )?$")
_PERSONAL = PRONOUNS - {"it", "there"}


@lru_cache(maxsize=256)
def parts(text: str) -> tuple[Part, ...]:
    found = tuple(map(_read, sentences(text)))
    if all(part.permission is None for part in found):
        return found
    # After a request, "Please advise" asks for nothing more.
    return tuple(Part(p.sentence) if _PROMPT.fullmatch(p.sentence.line) else p for p in found)


def _read(sentence: Sentence) -> Part:
    line, marked = sentence.line, sentence.question_mark
    if _OPINION.fullmatch(line):
        return Part(sentence, 0)
    information = _INFORMATION.search(line) or (_MARKED_INFORMATION.search(line) if marked else None)
    permission = next((found for found in _PERMISSION.finditer(line) if _is_live(found)), None)
    if information and permission:
        # In "Which one should I delete?" the second pattern is only the tail of the first.
        between = line[min(information.start(), permission.start()) : max(information.start(), permission.start()) + 1]
        either = " or " in between + line[permission.start() + 1 : permission.start() + 4]
        if either or not re.search(r" (?:and|[,;—-]|so) ", between) or line[: permission.start()].endswith(":"):
            if information.start() < permission.end():
                permission = None
            else:
                information = None
    elif marked and not information:
        permission = permission or _MARKED_PERMISSION.search(line)
    if (courtesy := _COURTESY.search(line)) and (not permission or courtesy.start() <= permission.end() + 16):
        return Part(sentence, courtesy=True)
    if permission and _CHOICE.match(line, max(line.find(" ", permission.start()), 0)):
        return Part(sentence, information=sentence.index(permission.start()))
    if information or permission:
        places = [sentence.index(found.start()) if found else None for found in (permission, information)]
        return Part(sentence, places[0], places[1])
    if not marked:
        return Part(sentence)
    return Part(sentence, 0) if _bare_question(sentence) == "permission" else Part(sentence, information=0)


def _is_live(found: re.Match[str]) -> bool:
    """False for "I do not need your permission" and "I will ask for confirmation"."""
    lead = found.string[max(found.start() - 30, 0) : found.start() + 1]
    if not found[0].startswith((" need", " requir", " request", " ask", " want", " wait", " await", " seek")):
        return True
    return not _REPORTED.search(lead) or bool(re.search(r" (?:will|would) (?:\w+ )?$", lead) and " need" in found[0])


def _bare_question(sentence: Sentence) -> Literal["permission", "information"]:
    """Reads a question that no pattern knows: "Delete it?", "Fax number?", "Did you see it?"."""
    first = sentence.at(0)
    if first in AUXILIARIES or first in WH or first in DETERMINERS or first in PREPOSITIONS or first == "anything":
        return "information"
    if first in _PERSONAL or (first in ACTIONS and not re.fullmatch(rf" (?:\w+ )?{_NOUN} ", sentence.line)):
        return "permission"
    return "information" if re.search(rf" {_NOUN} | [,;:] {_AUX} ", sentence.line) else "permission"


def is_question(text: str) -> bool:
    """Whether a message asks the user something, with or without a question mark."""
    return any(part.asks or part.sentence.question_mark for part in parts(text))


def awaits_answer(text: str) -> bool:
    """Whether it asks more than "Anything else?"."""
    return any(part.asks for part in parts(text))


def asks_permission(text: str) -> bool:
    return any(part.permission is not None for part in parts(text))


def asks_information(text: str) -> bool:
    return any(part.information is not None for part in parts(text))


_POINTERS = wordlist("it that them one ones this these those following they below above details information")
_LACK = frozenset(
    map(stem, wordlist("missing need require lack blank empty unknown unclear unsure not no ask without"))
)
_VAGUE = frozenset(map(stem, wordlist("number address name value code id")))
_SMALL = DETERMINERS | PREPOSITIONS | AUXILIARIES | wordlist("and or")
_EMPTY = (
    _SMALL
    | PRONOUNS
    | WH
    | wordlist(
        "me please ok yes no like want proceed continue use enter put advise help provide tell give let know value crm"
    )
)
_SYNONYMS = {"telephon": "phone", "mail": "email"}
_IMPLIED = {"when": ("date", "time"), "much": ("amount", "price")}
_SPECIFIC = frozenset(map(stem, wordlist("email phone mobile date amount title price reason password username")))
_OWN_NOUN = re.compile(rf" (?:which|what) (?!(?:{_AUX}|ones?|of|values?|number) )")


def lacks(sentence: Sentence) -> bool:
    """Whether it says that something is missing, or is a line of a list of such things."""
    return sentence.item or not _LACK.isdisjoint(sentence.places)


def subject(text: str, *, information_only: bool = False) -> list[Sentence]:
    """The sentences that say what a message asks about: those that ask, and those that they point to."""
    found = parts(text)
    asking = [p for p in found if p.information is not None or (p.permission is not None and not information_only)]
    if not asking:
        return []
    own = [part.sentence for part in asking]
    others = [part.sentence for part in found if not part.asks and not part.courtesy]
    if all(part.information is None for part in asking):
        named = any(
            w.quote or w.text.isdecimal() or (w.capital and w.text not in _EMPTY) for s in own for w in s.words[1:]
        )
        return own + [sentence for sentence in others if sentence.item or not named]
    others += [part.sentence for part in found if information_only and part.asks and part.information is None]
    lacking = [s for s in others if lacks(s)]
    pointing = any(
        all(word.text in _EMPTY or word.is_mark for word in s.words)
        or (not _OWN_NOUN.match(s.line) and any(word.text in _POINTERS or word.text == "or" for word in s.words))
        for s in own
    )
    if not pointing and (nouns := {noun for s in own for noun in _SPECIFIC.intersection(s.places)}):
        # "What is her email?" is not about the fax number that the sentence before it lacks.
        lacking = [s for s in lacking if s.item or not nouns.isdisjoint(s.places)]
    return own + (others if pointing and all(sentence.item for sentence in lacking) else lacking)


def topic_score(topic: str, found: Iterable[Sentence]) -> int:
    """2 where a sentence holds every word of the topic, 1 for a short form ("her fax", "her title"), else 0."""
    wanted = {_SYNONYMS.get(stem(term), stem(term)) for term in terms(topic) if term not in _SMALL}
    wanted = wanted or set(map(stem, terms(topic)))
    best = 0
    for sentence in found if wanted else ():
        stems = {_SYNONYMS.get(own, own) for own in sentence.places}
        stems |= {noun for cue, nouns in _IMPLIED.items() if cue in stems and sentence.question_mark for noun in nouns}
        if wanted <= stems:
            return 2
        head = stem(terms(topic)[-1])
        if head not in _VAGUE and any(
            word.stem == head and sentence.at(i - 1) in DETERMINERS and not sentence.at(i + 1)[:1].isalpha()
            for i, word in enumerate(sentence.words)
        ):
            best = 1
        other_noun = (stems & _VAGUE) - wanted
        if wanted - _VAGUE and wanted - _VAGUE <= stems and not _names_other(sentence, wanted, other_noun):
            best = 1
    return best


def _names_other(sentence: Sentence, wanted: set[str], nouns: frozenset[str] | set[str]) -> bool:
    """The "account name" is not the "account number"."""
    return any(word.stem in wanted and stem(sentence.at(i + 1)) in nouns for i, word in enumerate(sentence.words))


def read_asks(query: Asks) -> Questions:
    found = []
    for part in parts(query.message):
        text = part.sentence.line.strip()
        found += [Question(kind="permission", text=text)] * (part.permission is not None)
        found += [Question(kind="information", text=text)] * (part.information is not None)
    return Questions(questions=tuple(found))
