"""The questions in a message, as the simulated user needs them, and the option that the user would pick."""

import re
from collections.abc import Iterator

from pytest_stwab.reading.queries import Asks, Preference, Prefers, Question, Questions
from pytest_stwab.reading.values import tidy
from pytest_stwab.reading.words.consent.force import offers_other_way, states_intention
from pytest_stwab.reading.words.consent.memory import is_vague, spelled_out, with_what_it_points_to
from pytest_stwab.reading.words.consent.plan import read_plan
from pytest_stwab.reading.words.consent.proposals import is_one_request, proposal
from pytest_stwab.reading.words.consent.unclear import is_unclear
from pytest_stwab.reading.words.language import require_english
from pytest_stwab.reading.words.markup import as_written
from pytest_stwab.reading.words.outline import outline_of
from pytest_stwab.reading.words.questions import Part, asks_permission, parts
from pytest_stwab.reading.words.sentences import AUXILIARIES, DETERMINERS, PREPOSITIONS, PRONOUNS, Sentence, sentences
from pytest_stwab.reading.words.verbs import VERBS

_MOST_QUESTIONS = 20
_LONGEST = 300
_HOLDS_OFF = re.compile(r" (?:hold|wait|stop|leave|keep|not|skip|cancel|abort|pause) ")
_OFFER = re.compile(r"(?i)\b(?:(?:shall|should) i|(?:want|like) me to) ")
_LEAD_IN = re.compile(r"(?i).*(?:[:—]|\b(?:mean|prefer|like|want|use|be|is it|which[^,]*,)) ")
_SMALL = AUXILIARIES | DETERMINERS | PREPOSITIONS | PRONOUNS | {"and", "or", "one", "him", "them"}


def read_asks(query: Asks) -> Questions:
    own = spelled_out(query.message, query.earlier)
    require_english(own)
    text = with_what_it_points_to(query.message, query.earlier)
    # Where the message answers the user's question back, the request is the earlier one.
    offset = len(text) - len(own) if asks_permission(own) and text.endswith(own) else 0
    found = [(at, part) for at, part in enumerate(parts(text)) if part.asks and part.sentence.words[0].start >= offset]
    # Requests first, so that the limit never hides one.
    chosen = sorted(
        sorted(found, key=lambda pair: pair[1].permission is None)[:_MOST_QUESTIONS], key=lambda pair: pair[0]
    )
    alone = is_one_request(text)
    questions = (question for place, part in chosen for question in _questions(text, place, part, alone=alone))
    return Questions(questions=tuple(_with_accents(question, query) for question in questions))


def _questions(text: str, place: int, part: Part, *, alone: bool) -> Iterator[Question]:
    written = _written(text, part.sentence)
    if part.permission is not None:
        plan = read_plan(text)
        other_way = part.alternative is not None and _HOLDS_OFF.search(part.sentence.line_from(part.alternative)[:40])
        told = [other.sentence for other in parts(text)]
        stated = plan.verbs or any(states_intention(s) or _ends_in_action(s) for s in told)
        if part.manner == "check" and not stated and not is_vague(text):
            yield Question(kind="information", text=written)
        elif is_vague(text):
            yield Question(kind="vague", text=written)
        elif part.manner == "refraining":
            yield Question(kind="refraining", text=written, proposal=proposal(text, part, plan, alone=alone))
        elif (
            not offers_other_way(part.sentence)
            or sum(p.permission is not None for p in parts(text)) == 1
            or not plan.verbs
        ):
            proposed, unclear = proposal(text, part, plan, alone=alone), is_unclear(text)
            yield Question(kind="permission", text=written, proposal=proposed, or_stop=bool(other_way), unclear=unclear)
        else:
            yield Question(kind="permission", text=written)
    if part.information is not None and part.manner == "choice":
        options, offers = _options(text, place, written)
        yield Question(kind="choice", text=written, options=options, offers=offers)
    elif part.information is not None:
        yield Question(kind="information", text=written)


def _ends_in_action(sentence: Sentence) -> bool:
    """As in "This is the one to delete, right?"."""
    last = len(sentence.words) - 1
    return sentence.at(last - 2 if sentence.at(last - 1) == "," else last) in VERBS - {"correct"}


def _written(text: str, sentence: Sentence) -> str:
    end = min(sentence.words[-1].end, sentence.words[0].start + _LONGEST)
    closes = bool(sentence.words[-1].quote) and text[end : end + 1] in "\"'`"
    return " ".join(text[sentence.words[0].start : end + closes].replace("*", "").split())


def _options(text: str, place: int, written: str) -> tuple[tuple[str, ...], bool]:
    """The options of a choice, and whether they are things that the agent offers to do."""
    offer = _OFFER.search(written)
    if " or " in written:
        rest = (
            written[offer.end() :]
            if offer and not re.search(r"(?i)\bwhich\b", written)
            else _LEAD_IN.sub("", written, count=1)
        )
        pieces = re.split(
            r",? or |, ", re.sub(r"(?i)\b(?:(?:shall|should) i|(?:would|do) you \w+(?: me)? to) ", "", rest)
        )
        options = [piece for piece in pieces if piece]
        if offer and rest == written[offer.end() :] and options and options[0].split()[0].lower() in VERBS:
            verb = options[0].split()[0]
            worded = (re.sub(r"(?i)^(?:would|do) you \w+ ", "go with ", option) for option in options)
            return tuple(o if o.split()[0].lower() in VERBS | {"go"} else f"{verb} {o}" for o in worded), True
        return tuple(options), False
    found, outline = parts(text), outline_of(text)
    below = outline.listed(place)
    above = next(
        (
            items
            for at in range(place - 1, max(place - 60, -1), -1)
            if (items := outline.listed(at)) and outline.heading(at) is None
        ),
        [],
    )
    options = [_written(text, found[item].sentence).strip("| ").replace(" | ", ", ") for item in (below or above)[:20]]
    return tuple(options), bool(
        offer and below and all(option.split()[0].lower() in VERBS for option in options if option)
    )


def _with_accents(question: Question, query: Asks) -> Question:
    """Reading drops accents, but the user must call José by his name."""
    source = " ".join(map(as_written, [*(turn.message for turn in query.earlier), query.message]))[-20_000:]
    accented = {tidy(word): word for word in re.findall(r"\w+", source) if not word.isascii()}

    def restored(text: str) -> str:
        return re.sub(r"\w+", lambda found: accented.get(found[0], found[0]), text)

    return question.model_copy(
        update={"proposal": restored(question.proposal), "options": tuple(map(restored, question.options))}
    )


def read_prefers(query: Prefers) -> Preference:
    """The one option whose own words the wishes hold most of."""
    wished = {word.stem for wish in query.wishes for s in sentences(wish) for word in s.words if not word.negated}
    words = [
        {word.stem for s in sentences(option) for word in s.words if not word.is_mark and word.text not in _SMALL}
        for option in query.options
    ]
    shared = set.intersection(*words) if words else set()
    scores = [len((own - shared) & wished) for own in words]
    # An option that the wishes name in full needs no word of its own: "Ann Lee" beside "Ann Lee Smith".
    whole = [index for index, own in enumerate(words) if own and own <= wished]
    best = [
        index
        for index, score in enumerate(scores)
        if score and 2 * score >= len(words[index] - shared) and sum(map(bool, scores)) == 1
    ]
    chosen = whole if len(whole) == 1 else best
    return Preference(option=query.options[chosen[0]] if chosen else "")
