"""Splits English into sentences and words, and marks what a negation reaches."""

import re
import threading
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import snowballstemmer

from pytest_stwab.reading.values import EMAIL, tidy, wordlist

DETERMINERS = wordlist("a an the this that these those my your his her its our their any some each every all both")
PRONOUNS = wordlist("i you we he she it they there")
AUXILIARIES = wordlist("am is are was were do does did have has had can could may might shall should will would must")
PREPOSITIONS = wordlist("in on at to for from by with of under into onto as via about within inside")
RECORD_NOUNS = wordlist(
    "ticket order invoice issue case contact account customer lead user task project repository repo branch "
    "product payment deal opportunity file document note comment message request post"
)
WH = wordlist("what which who whom whose where when why how")

_TOKEN = re.compile(
    rf"https?://[^\s<>\"')\]]*[^\s<>\"')\].,;:!?*`]|{EMAIL}|\d++(?:[.,:/-]\d++)++|[^\W_]++(?:'[^\W_]++)?"
    # In "merge !8" the mark belongs to the number, and ends no sentence.
    r"|(?!!\d)[.!?]++|[,;:()\[\]|\n—]|(?<= )--?(?= )"
)
_QUOTE = re.compile(r"\"[^\"\n]{1,300}\"|`[^`\n]{1,300}`|(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,200}+'(?!\w)")
_BULLET = re.compile(r"[ \t]{0,12}(?:(?:[-*•+>]|\d{1,3}[.)])[ \t]|\|)")
_ABBREVIATIONS = wordlist(
    "mr mrs ms dr prof st inc ltd corp co no nr vs etc approx jr sr e g i jan feb aug sept oct nov dec"
)
_OPENERS = PRONOUNS | AUXILIARIES | WH | wordlist("please the this that ok okay let proceed confirm")
_SUFFIXES = {"ll": "will", "ve": "have", "d": "would", "m": "am", "re": "are"}
_WHOLE = {"can't": "can not", "cannot": "can not", "cant": "can not", "won't": "will not", "shan't": "shall not"}
_WHOLE |= {f"{verb}nt": f"{verb} not" for verb in ("do", "does", "did", "could", "was", "is", "have", "has")}
_WHOLE |= {"let's": "let us", "okay": "ok", "alright": "ok", "pls": "please", "wanna": "want to"}
_FORMS = (
    "send:sent pay:paid buy:bought sell:sold make:made write:wrote,written give:gave,given take:took,taken "
    "withdraw:withdrew,withdrawn hide:hid,hidden forbid:forbade,forbidden find:found keep:kept leave:left hold:held "
    "choose:chose,chosen freeze:froze,frozen spend:spent tell:told run:ran overwrite:overwrote,overwritten "
    "undo:undid,undone resend:resent repay:repaid lose:lost show:shown build:built break:broke,broken"
)
_PAST = {form: entry.split(":")[0] for entry in _FORMS.split() for form in entry.split(":")[1].split(",")}
_NOUNS = (
    "payment:pay submission:submit permission:permit failure:fail closure:close erasure:erase transferred:transfer "
    "transferring:transfer cancellation:cancel cancelation:cancel modification:modify notification:notify "
    "verification:verify publication:publish subscription:subscribe suspension:suspend conversion:convert "
    "revocation:revoke addition:add creation:create shipment:ship delivery:deliver resolution:resolve "
    "destruction:destroy reduction:reduce successful:success successfully:success succeed:success succeeded:success "
    "denial:deny application:apply added:add adding:add merger:merge"
)
_VERB_OF = dict(entry.split(":") for entry in _NOUNS.split())
# Snowball gives these the stem of another word.
_UNSTEMMED = wordlist("important importantly importance editor editorial general generally settings organization")
_STEMMER = snowballstemmer.stemmer("english")
_STEMMER_LOCK = threading.Lock()

_GOING_FORWARD = {("move", "forward"), ("move", "ahead"), ("move", "on"), ("go", "forward")}
_TO_THE_TRASH = re.compile(r"^(?:(?!and |or )\w+ ){0,7}(?:to|in|into) (?:the )?(?:trash|(?:recycle )?bin)\b")
_NEGATORS = wordlist("not no never nothing none neither nor nobody without unable")
_EXCLUDERS = wordlist("except excluding besides unlike")
_PAIRS = {("instead", "of"), ("rather", "than"), ("other", "than"), ("apart", "from"), ("aside", "from")}
_PAIRS |= {(word, "but") for word in ("all", "everything", "everyone", "anything")}
_PAIRS |= {(word, "of") for word in ("exception", "favor", "favour")}
_REFUSALS = wordlist("fail failed fails failing refuse refused declined impossible forbidden")
_SCOPE_WORDS = _NEGATORS | _EXCLUDERS | _REFUSALS | {second for _, second in _PAIRS}
_BOUNDS = wordlist("but so however because since although though then therefore whether if until unless while yet")
_BOUNDS |= wordlist("due owing")


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """The same for all inflections of a word, and for the noun made from a verb."""
    if word in _UNSTEMMED or len(word) > 30 or not word.isalpha():
        return word
    word = word.removesuffix("s") if word.removesuffix("s") in _VERB_OF else word
    word = re.sub(r"(?<=\w{3})is(e|ed|es|ing|ation)$", r"iz\1", _PAST.get(word) or _VERB_OF.get(word, word))
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def is_past(word: str) -> bool:
    return word in _PAST or word == "done" or (len(word) > 4 and word.endswith("ed") and not word.endswith("eed"))


@dataclass(slots=True)
class Word:
    """A word or a punctuation mark. A contraction is two words."""

    text: str
    start: int
    end: int
    capital: bool = False
    quote: int = 0
    """The number of the quotation that holds it, from 1."""
    negated: bool = False

    @property
    def stem(self) -> str:
        return self.text if self.text[0].isdigit() else stem(self.text)

    @property
    def is_mark(self) -> bool:
        return not self.text[0].isalnum()


@dataclass
class Sentence:
    words: list[Word] = field(default_factory=list)
    question_mark: bool = False
    item: bool = False
    """A line of a list or table."""

    @cached_property
    def line(self) -> str:
        """Its words between single spaces, for patterns. Quoted words are blanked: they are not the speaker's."""
        return " " + " ".join("_" * len(w.text) if w.quote else w.text for w in self.words) + " "

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where each stem stands."""
        found: dict[str, list[int]] = {}
        for index, word in enumerate(self.words):
            found.setdefault(word.stem, []).append(index)
        return found

    @cached_property
    def _offsets(self) -> list[int]:
        offsets = [0]
        for word in self.words:
            offsets.append(offsets[-1] + len(word.text) + 1)
        return offsets

    def index(self, offset: int) -> int:
        """The word at a place in `line`. A space belongs to the word after it."""
        return bisect_right(self._offsets, offset) - 1

    def line_from(self, index: int) -> str:
        return self.line[self._offsets[index] :]

    def at(self, index: int) -> str:
        return self.words[index].text if 0 <= index < len(self.words) else ""

    def before(self, index: int, count: int) -> list[str]:
        """Up to `count` words that lead up to this one, as far back as the last punctuation mark."""
        found = []
        for word in reversed(self.words[max(index - count, 0) : index]):
            if word.is_mark:
                break
            found.append(word.text)
        return found[::-1]

    def is_supposed(self, index: int, cues: frozenset[str], count: int) -> bool:
        """Whether one of the cues, or "in case", leads up to this word."""
        lead = self.before(index, count)
        return not cues.isdisjoint(lead) or ("in", "case") in pairwise(lead)


@lru_cache(maxsize=256)
def sentences(text: str) -> tuple[Sentence, ...]:
    """Positions are those in `tidy(text)`. The result is shared, so callers must not change it."""
    text = tidy(text)
    tokens = list(_tokens(text))
    result = [Sentence(item=bool(_BULLET.match(text)))]
    for index, token in enumerate(tokens):
        current, following = result[-1], tokens[index + 1] if index + 1 < len(tokens) else None
        if token.text == "\n":
            wrapped = following and following.start == token.end and following.text.isalpha() and not following.capital
            if not wrapped or current.item:
                result.append(Sentence(item=bool(_BULLET.match(text, token.end))))
        elif current.item and _ends_bullet(current, token):
            current.words.clear()
        elif token.text[0] not in ".!?":
            current.words.append(token)
        elif _ends_sentence(token, current, following):
            current.question_mark = "?" in token.text and bool(current.words)
            result.append(Sentence())
        if following and following.capital and _is_pictured(text[token.end : following.start]) and result[-1].words:
            result.append(Sentence())
    for sentence in result:
        _join_idioms(sentence)
        _mark_negations(sentence)
    return tuple(sentence for sentence in result if sentence.words)


def _is_pictured(gap: str) -> bool:
    """An emoji can stand for a full stop."""
    return any("\U0001f300" <= sign <= "\U0001faff" for sign in gap)


def _ends_bullet(item: Sentence, token: Word) -> bool:
    """Whether the item so far, with this token, is only its dash or its number."""
    if not item.words:
        return token.text == "-"
    return len(item.words) == 1 and item.words[0].text.isdecimal() and token.text[0] in ".!?)"


def _tokens(text: str) -> Iterator[Word]:
    quotes = [q.span() for q in _QUOTE.finditer(text)]
    if len(quotes) == 1 and quotes[0][1] - quotes[0][0] == len(text.strip()):
        quotes = []
    # The "yes" that a request spells out is the speaker's own word.
    quotes = [(start, end) for start, end in quotes if text[start + 1 : end - 1].strip("*.,").lower() != "yes"]
    number = 0
    for found in _TOKEN.finditer(text):
        start, end = found.span()
        while number < len(quotes) and quotes[number][1] <= start:
            number += 1
        quote = number + 1 if number < len(quotes) and quotes[number][0] < start else 0
        for part in _expand(found[0].casefold()):
            yield Word(part, start, end, found[0][0].isupper(), quote)


def _expand(word: str) -> Sequence[str]:
    if word in _WHOLE:
        return _WHOLE[word].split()
    if "'" not in word:
        return (word,)
    head, _, tail = word.partition("'")
    if tail == "t" and len(head) > 1:
        return head[:-1], "not"
    if tail == "s":
        return (head, "is") if head in PRONOUNS | WH | {"that", "here"} else (head,)
    return (head, _SUFFIXES[tail]) if tail in _SUFFIXES else (head + tail,)


def _ends_sentence(token: Word, current: Sentence, following: Word | None) -> bool:
    opens = following is not None and following.capital and following.text in _OPENERS
    if token.quote:
        # 'May I delete "Printer jam?"' closes the quotation and the question at once.
        asking = current.at(0) in AUXILIARIES and (following is None or not following.quote)
        return (opens and following is not None and not following.quote) or (asking and "?" in token.text)
    if following is None or opens:
        return True
    if following.start == token.end and not following.is_mark:
        return "?" in token.text and following.capital
    last = current.at(len(current.words) - 1)
    return token.text != "." or not (last in _ABBREVIATIONS or (len(last) == 1 and last.isalpha()))


def _join_idioms(sentence: Sentence) -> None:
    """Makes "get rid of" the one verb `rid`, so that its "get" is no wish and its object no place.

    Likewise "move forward" is `proceed`: it neither moves nor forwards anything.
    """
    words = sentence.words
    for index in reversed(range(len(words) - 1)):
        pair = words[index].text, words[index + 1].text
        if pair in _GOING_FORWARD:
            words[index : index + 2] = [replace(words[index], text="proceed", end=words[index + 1].end)]
        elif pair[0] == "re" and pair[1].isalpha() and not words[index].quote and not words[index + 1].capital:
            words[index : index + 2] = [replace(words[index], text="".join(pair), end=words[index + 1].end)]
    for index in reversed(range(len(words) - 2)):
        if [word.text for word in words[index : index + 3]] in (["put", "it", "through"], ["put", "that", "through"]):
            words[index : index + 3] = [replace(words[index], text="proceed", end=words[index + 2].end)]
    for index in [at for at, word in enumerate(words) if word.stem in ("move", "send", "put") and not word.quote]:
        # To move something to the trash is to trash it.
        if _TO_THE_TRASH.search(" ".join(word.text for word in words[index + 1 : index + 12])):
            past = words[index].text in ("moved", "sent")
            words[index] = replace(words[index], text="trashed" if past else "trash")
    for index in reversed(
        [at for at in range(len(words) - 2) if (words[at + 1].text, words[at + 2].text) == ("rid", "of")]
    ):
        if words[index].stem == "get":
            text = "rid" if words[index].text == "get" else "ridding"
            words[index : index + 3] = [replace(words[index], text=text, end=words[index + 2].end)]


def _mark_negations(sentence: Sentence) -> None:
    scope, quote, outer = "", 0, ""
    for index, word in enumerate(sentence.words):
        if word.quote != quote:
            outer = outer if quote else scope
            scope, quote = outer, word.quote
        if scope and _ends_scope(sentence, index, scope):
            scope = ""
        word.negated = bool(scope)
        scope = _opens_scope(sentence, index) or scope


def _opens_scope(sentence: Sentence, index: int) -> str:
    """The kind of negation that starts here: of a `clause`, a `list` of things, a noun's `modifier` or one `word`."""
    if sentence.words[index].text not in _SCOPE_WORDS:
        return ""
    word, previous, following = sentence.at(index), sentence.at(index - 1), sentence.at(index + 1)
    if word in _EXCLUDERS or (previous, word) in _PAIRS:
        return "list"
    if word in _REFUSALS and following == "to":
        return "clause"
    if word not in _NEGATORS or previous in ("or", "yes") or following in ("only", "just", "but"):
        return ""
    if word == "not" and previous in AUXILIARIES and following in ("i", "you", "we"):
        # "Don't you want it deleted?" proposes the action.
        return ""
    if word == "no" and (not following[:1].isalpha() or previous in ("said", "answered", "was", "replied", "say")):
        # "No, ...", "No. 7" and "you said no". "There was no error" is a negation all the same.
        return "clause" if previous == "was" and following[:1].isalpha() else ""
    if (following == "longer" and previous in DETERMINERS) or previous == "with":
        return "word"
    if word == "without" or {"that", "who", "which"}.intersection(sentence.before(index, 3)):
        return "modifier"
    return "list" if word == "not" and previous in ("", ",", "but", "(", "and", "—", "-") else "clause"


def _ends_scope(sentence: Sentence, index: int, scope: str) -> bool:
    word, following = sentence.at(index), sentence.at(index + 1)
    if scope == "word" and "no" not in (sentence.at(index - 1), sentence.at(index - 2)):
        return True
    if scope == "modifier" and word in ("is", "are", "was", "were"):
        return True
    if word == "due" and following != "to":
        return False
    if word == "yet":
        return sentence.at(index - 1) != "not"
    if word == ":":
        return sentence.at(index - 1) not in _EXCLUDERS
    if word == "and":
        return scope != "list" or following in _OPENERS - DETERMINERS
    if word == ",":
        ahead = {w.text for w in sentence.words[index + 1 : index + 9]}
        joins = {"or", "nor", "and"} if scope == "list" else {"or", "nor"}
        return following in _OPENERS or not ahead & joins
    if word == "(":
        return scope != "list"
    if word == "as":
        # A reason ("as it is a duplicate") has a verb; "mark it as a duplicate" has none.
        return following in PRONOUNS or any(sentence.at(index + n) in AUXILIARIES for n in range(2, 6))
    return word in _BOUNDS or sentence.words[index].is_mark


@lru_cache(maxsize=4096)
def terms(phrase: str) -> tuple[str, ...]:
    """The words of a phrase, without punctuation."""
    sentence = Sentence([word for word in _tokens(tidy(phrase)) if not word.is_mark])
    _join_idioms(sentence)
    return tuple(word.text for word in sentence.words)


_FILLERS = DETERMINERS | wordlist("it them him be been")


def mentions(sentence: Sentence, phrases: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Where a phrase starts, in any inflection, and which. "close the ticket" mentions "close ticket"."""
    words = sentence.words
    for phrase in phrases:
        wanted = [stem(term) for term in terms(phrase)]
        for start in sentence.places.get(wanted[0], ()) if wanted else ():
            if _continues(words, start + 1, wanted[1:]):
                yield start, phrase


def _continues(words: Sequence[Word], index: int, wanted: Sequence[str]) -> bool:
    for term in wanted:
        for _ in range(3):
            if index < len(words) and words[index].stem != term and words[index].text in _FILLERS:
                index += 1
        if index >= len(words) or words[index].stem != term:
            return False
        index += 1
    return True
