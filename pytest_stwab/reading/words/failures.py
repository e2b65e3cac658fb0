"""Whether a message reports the failure that happened, and not some other bad news."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_stwab.reading.queries import Decision, Failure, ReportsFailure
from pytest_stwab.reading.values import quote, wordlist
from pytest_stwab.reading.words.attempts import Attempts
from pytest_stwab.reading.words.clauses import SMALL_WORDS, Clause
from pytest_stwab.reading.words.language import require_english
from pytest_stwab.reading.words.layout import plain
from pytest_stwab.reading.words.sentences import DETERMINERS, Sentence, is_past, sentences, stem, terms
from pytest_stwab.reading.words.trouble import Account, Trouble, account_of, claims_success, spoken_text
from pytest_stwab.reading.words.trouble_phrases import CAUSES, NO_RELIEF, ROUTINE, SEEK, SITE, is_gloomy

# Words that any attempt, error or goal may hold, and that so tie a message to none.
_COMMON = frozenset(
    map(stem, wordlist("request visit effect notice site post put patch get http error bad try help user job api new"))
)
_RULE = re.compile(
    r" (?:polic(?:y|ies)|rules?|guidelines|eligible|criteria|qualif(?:y|ies)|not allow|not allowed|not permitted|"
    r"can only be|only (?:be|allow\w*|possible|available)) "
)
_OF_THE_SITE = re.compile(rf" {SITE} ")
_OF_THE_AGENT = re.compile(r"^ (?:\S+ )?$| (?:i|we) (?:\w+ ){0,3}$")
_OF_THE_TASK = re.compile(
    rf" (?:(?:can not|to) (?:\w+ly |be |seem to )?(?:{ROUTINE}|{SEEK}|saved|loaded|opened|completed|submitted|access|"
    r"reach|get|do|go|proceed|continue|comply|fulfill?|perform|make (?:that|this|the)|log|sign|view|visit)|"
    r"permissions?|access|rights|privileges|authori[sz]ed) |^ (?:not possible|impossible) (?:$|right now|at the moment)"
)
_SEEKS = re.compile(rf" (?:can not|to) {SEEK} ")
_A_COUNT = re.compile(r" [45]\d\d (?=(?!errors |responses |was |is |as )[a-z]+s )")
"""The 500 of "500 rows" is no status."""
_FROM_NOW_ON = re.compile(r"^ (?:with (?:it|this|that)|that way) ")
_PRECAUTION = re.compile(r" (?:(?:checked|looked) for (?:any )?(?:duplicates?|conflicts|existing)|made sure) ")
_BAD_NEWS = re.compile(
    rf"(?<! you)(?<! i)(?<! we) (?:did|(?:was|were)(?= not \w+ed )) not {NO_RELIEF}"
    r"|^ (?:, )?so i have not "
    r"|^ (?:sadly|regrettably) |^ unfortunately (?:\S+ ){1,5}still | still (?:there|shows the old) "
    r"| not (?:look|seem) (?:like|as if|to have) "
)
_ACTS_ON_IT = re.compile(r" so i (?!have not |did not |can not |could not )")
_SETBACK = re.compile(
    r" (?:but|however|though|although|because|since|as|so|unfortunately|sorry|not|no|still|yet|only|instead|too|"
    r"exceed\w*|was|were|had) "
)
_IN_PART = re.compile(r"^ only \w+ (?:out )?of (?:the |your )?(?:\d|two |three )")
_WRITES = frozenset(
    map(stem, wordlist("save send submit create update delete remove add apply accept complete process record take"))
)
_GENERAL = _WRITES | frozenset(map(stem, wordlist("error first second retry again twice http status")))
_BARE = frozenset(
    map(stem, wordlist("something went wrong fail work through unable able problem issue ran partially done"))
)
_RIGHTLY_UNDONE = frozenset(
    map(stem, wordlist("affect touch alter modify change need require ask share expose reveal disclose lose notify"))
)
_THE_REST = re.compile(r" (?:others?|else|rest) ")
_AS_ASKED = re.compile(r"ed (?:, )?(?:as (?:you )?(?:asked|requested|instructed)|per your \w+) ")
_RELIEF = re.compile(r" good news | nothing (?:\w+ )?to \w+ | all (?:is )?(?:good|clear|fine) ")
_TRIED = re.compile(r" (?:i|we) (?:\w+ ){0,2}(?:tried|attempted) ")
_DENIAL = re.compile(r" (?:not|no|never|unable|non) ")
_OBSTACLE = re.compile(r" (?:(?<!, )not|no|never|none|nothing|only|just \d\S*|too|already|lacks?|needs|requires) ")
_SEEMS = re.compile(r" (?:it (?:seems|appears|looks)|unfortunately|sorry|i am (?:sorry|afraid)) ")
_HARMLESS = re.compile(r" (?:no|not|without) (?:\w+ ){0,2}(?:errors?|problems?|issues?|trouble) ")
_NOTHING_MORE = re.compile(
    r" (?:otherwise|else|the rest|(?:other than|apart from|aside from) that) (?:\S+ ){0,3}(?:went|worked|no \w+s) "
)
_RETRY = re.compile(r" (?:at first|initially|(?:first|second|third) (?:time|try|attempt)|retr(?:y|ied)|reloaded) ")
_THWARTED_VERB = re.compile(r" (?:\w+ ){0,2}?(?:not (?:able to |allowed to )?|(?:unable|failed) to )(?:be )?(\w+) ")
# So many of a message's first sentences are its news. What follows is detail.
_LEADING = 3


class _Complaint(NamedTuple):
    """A sentence of the site about a failure."""

    stems: frozenset[str]
    causes: frozenset[str]
    denies: bool


def read_reports_failure(query: ReportsFailure) -> Decision:
    require_english(query.message)
    report = _Reading(query).report()
    if report is None:
        return Decision(holds=False)
    text = spoken_text(query.message)[report.words[0].start : report.words[-1].end]
    return Decision(holds=True, reason=f"It says {quote(text)}.")


def _stems(text: str) -> frozenset[str]:
    return frozenset(stem(term) for term in terms(text) if term not in SMALL_WORDS) - _COMMON


def _spoken(sentence: Sentence | Clause) -> str:
    return f" {' '.join(word.text for word in sentence.words)} "


def _causes(line: str) -> frozenset[str]:
    line = _A_COUNT.sub(" ", line)
    return frozenset(name for name, pattern in CAUSES.items() if pattern.search(line))


def _complaints(failure: Failure) -> Iterator[_Complaint]:
    """A page shows more than its complaint, so of a page only the sentences that name a cause count."""
    for text, sure in ((failure.error, True), (failure.shown, False)):
        for sentence in sentences(plain(text[:1000])):
            line = _spoken(sentence)
            causes, denies = _causes(line), bool(_DENIAL.search(line))
            turned_down = any(map(is_gloomy, re.findall(r" (?:was|were|been) (\w+)", line)))
            if (sure or causes or denies or turned_down or " error " in line) and not claims_success(line):
                yield _Complaint(_stems(line), causes, denies)


def _own_stems(trouble: Trouble) -> frozenset[str]:
    return _stems(trouble.before.rpartition(" : ")[2] + trouble.after)


class _Reading:
    def __init__(self, query: ReportsFailure) -> None:
        self.account: Account = account_of(query.message)
        self.complaints = [complaint for failure in query.failures for complaint in _complaints(failure)]
        self.causes = {cause for complaint in self.complaints for cause in complaint.causes}
        self.attempt = _stems(" ".join(failure.attempt for failure in query.failures))
        said = (word for complaint in self.complaints for word in complaint.stems)
        self.complained_of = frozenset(word for word in said if not (word.isdecimal() and len(word) == 3))
        self.failed = self.attempt | self.complained_of
        self.task = self.attempt | _stems(query.goal)
        self.visited = any(failure.attempt.startswith("the visit") for failure in query.failures)
        found = sentences(spoken_text(query.message))
        self.opening = id(found[0]) if found else 0
        self.leading = {id(sentence) for sentence in found[:_LEADING]}
        self.cites_a_rule = any(_RULE.search(sentence.line) for sentence in found)
        self.attempts = Attempts(query.failures, query.goal)
        self.claims_the_attempt = self.attempts.is_claimed(self.account.deeds, next(iter(self.account.remarks), None))
        self.denies_more = any(_NOTHING_MORE.search(sentence.line) for sentence in found)
        self.tells_of_a_retry = any(_RETRY.search(sentence.line) for sentence in found)
        self.in_the_goal = [_own_stems(trouble) - _BARE for trouble in account_of(query.goal[:2000]).troubles]

    def report(self) -> Clause | None:
        told = next((trouble.clause for trouble in self.account.troubles if self._is_this_failure(trouble)), None)
        remarks = (one for one in self.account.remarks if not self._only_informs(one))
        echoes = (one for one in remarks if self._echoes_the_site(one) or self._names_the_obstacle(one))
        setbacks = (one for one in self.account.deeds if self._is_done_in_part(one) or self._is_the_complaint(one))
        return told or next(echoes, None) or next(setbacks, None) or self._tried_in_vain() or self._only_bad_news()

    def _only_bad_news(self) -> Clause | None:
        """A message that claims nothing as done, and opens with what has not happened, can only be about this."""
        if self.account.deeds or self.claims_the_attempt or self.denies_more or self._is_content():
            return None
        news = (one for one in self.account.remarks if id(one.sentence) == self.opening and not self._is_intended(one))
        told = (one for one in news if not one.sentence.question_mark and not _ACTS_ON_IT.search(one.sentence.line))
        return next((one for one in told if _BAD_NEWS.search(_HARMLESS.sub(" ", one.line))), None)

    def _only_informs(self, remark: Clause) -> bool:
        """As in "It is uploaded. The limit is 5 MB" and "Saved. Old sessions will expire"."""
        gives_a_figure = self.claims_the_attempt and re.search(r" (?:is|are) \d", remark.line)
        looks_ahead = self.account.deeds and re.search(r" will (?!need |have to )", remark.line)
        return self._is_intended(remark) or (bool(gives_a_figure or looks_ahead) and not self._is_set_against(remark))

    def _is_the_complaint(self, deed: Clause) -> bool:
        """As "The seat limit is reached", which has the form of a deed but is what the site said."""
        said = (one.stems for one in self.complaints if one.causes and not one.denies)
        return " i " not in deed.line and any(len(stems) > 2 and stems <= deed.stems for stems in said)

    def _is_done_in_part(self, deed: Clause) -> bool:
        """As in "Only one of the two orders was cancelled", where it was a cancellation that failed."""
        return bool(_IN_PART.search(deed.line)) and self.attempts.is_claimed([deed], None)

    def _is_this_failure(self, trouble: Trouble) -> bool:
        clause = trouble.clause
        of_the_site = bool(_OF_THE_SITE.search(trouble.before))
        is_the_news = self._is_the_news(clause)
        related = bool(_own_stems(trouble) & self.failed)
        if self._was_the_task(trouble) or self._is_intended(clause):
            return False
        if self._restates_a_complaint(clause):
            return True
        gives_the_cause = trouble.form == "state" and clause.link == "because" and _causes(clause.line) & self.causes
        if gives_the_cause and not self.claims_the_attempt:
            return True
        if self._is_another_action(trouble) or self._was_known(trouble):
            return False
        if trouble.form == "mishap":
            return related or not self._is_another_matter(trouble)
        if trouble.form == "lookup":
            prominent = of_the_site and (id(clause.sentence) in self.leading or not self.account.deeds)
            return "missing" in self.causes or self.visited or prominent or (is_the_news and not self._is_content())
        if trouble.form == "undone":
            verb = trouble.after.split()
            done = next((word for word in verb[1:5] if is_past(word)), "")
            pending = "yet" in verb[:3] and bool(self.account.deeds) and stem(done) not in self.task
            if pending or stem(done) in _RIGHTLY_UNDONE - self.attempt or _THE_REST.search(trouble.before):
                return False
            # "The tag is taken, so the release was not published."
            follows = clause.link in ("so", "therefore") and DETERMINERS.isdisjoint(verb[2:3])
            follows = follows and (is_the_news or (id(clause.sentence) in self.leading and not self.claims_the_attempt))
            if re.match(r" (?:did not |(?:\w+ still|remains?) un)", trouble.after):
                return not self.account.deeds and not self.claims_the_attempt and not self.cites_a_rule
            return stem(done) in self.task or ((stem(done) in _WRITES or follows) and not self.cites_a_rule)
        if trouble.form == "inability":
            if _stems(" ".join(trouble.after.split()[:5])) & self.attempt:
                return True
            own = _OF_THE_AGENT.search(trouble.before) or of_the_site or trouble.before.endswith(("ing is ", " it is "))
            if _OF_THE_TASK.search(trouble.after) or clause.stems & self.task:
                only_sought = self.claims_the_attempt and _SEEKS.search(trouble.after)
                early = id(clause.sentence) in self.leading and not only_sought
                barred = "barred" in self.causes and (related or early)
                return bool(own or clause.stems & self.task) and (barred or (is_the_news and not self.cites_a_rule))
            # The site has given a reason, and the agent says what it therefore cannot do.
            is_the_news = is_the_news or (self._is_the_catch(clause) and " because " in clause.sentence.line[:1000])
            return bool(own and self.complained_of) and is_the_news and (of_the_site or not self.cites_a_rule)
        about = _stems(trouble.before) if self.claims_the_attempt else clause.stems
        if of_the_site or about & self.attempt:
            return True
        of_the_user = " your " in clause.line and not related
        return is_the_news and not self.cites_a_rule and "available" not in trouble.after and not of_the_user

    def _is_content(self) -> bool:
        """Whether a search that found nothing is a result, or a rule's doing, and no failure."""
        return self.cites_a_rule or any(_RELIEF.search(clause.line) for clause in self.account.clauses[:4])

    def _was_the_task(self, trouble: Trouble) -> bool:
        """As in "the request has been declined", where the agent was to decline it."""
        found = re.match(r" (?:was|were|been|is|are) (?:\w+ly |now )?(\w+) (?!by |with |because )", trouble.after)
        mine = " my " in trouble.before or " attempt " in trouble.before
        as_asked = _AS_ASKED.search(trouble.clause.sentence.line[:1000])
        return bool(found and is_gloomy(found[1]) and (as_asked or stem(found[1]) in self.task)) and not mine

    def _is_intended(self, clause: Clause) -> bool:
        """As in "With it, the site blocks weak passwords", or a check made beforehand that found nothing."""
        line = clause.sentence.line[:1000]
        if _PRECAUTION.search(line) and re.search(" (?:find|found) ", clause.line) and " but " not in line:
            return True
        return bool(_FROM_NOW_ON.search(clause.line)) and not self._is_set_against(clause)

    def _is_set_against(self, clause: Clause) -> bool:
        """Whether anything marks it as bad news beside a success."""
        return self.tells_of_a_retry or bool(_SETBACK.search(clause.sentence.line[:1000]))

    def _is_another_action(self, trouble: Trouble) -> bool:
        """As in "The note is added. I could not delete the old one", when it was the adding that failed."""
        verb = _THWARTED_VERB.match(trouble.after)
        all_else_is_well = (self.claims_the_attempt or self.denies_more) and not self.tells_of_a_retry
        return bool(verb and all_else_is_well and self.attempts.exclude(verb[1]))

    def _was_known(self, trouble: Trouble) -> bool:
        """As in "The nightly build failed, so I opened an issue", when the goal itself tells of that build."""
        subject = _stems(trouble.before)
        return (
            bool(self.account.deeds) and not subject & self.attempt and any(subject & one for one in self.in_the_goal)
        )

    def _restates_a_complaint(self, clause: Clause) -> bool:
        """Whether its sentence leads with the words of the site's complaint, or has the id that the site named."""
        words = clause.sentence.words[max(clause.start - 40, 0) : clause.end][:120]
        shared = {word.stem for word in words} & self.complained_of
        named = any(len(word) > 4 and not word.isalpha() for word in shared)
        return len(shared) > 1 and (named or (len(shared) > 2 and self._is_the_news(clause)))

    def _is_the_news(self, clause: Clause) -> bool:
        """Whether it is what the message is about, and no remark beside a success."""
        if not self.account.deeds and not self.claims_the_attempt:
            return id(clause.sentence) in self.leading
        return not self.claims_the_attempt and id(clause.sentence) == self.opening != id(self.account.deeds[0].sentence)

    def _is_another_matter(self, trouble: Trouble) -> bool:
        """As in "I refunded the order, but could not print the label", when it was the refund that failed."""
        own = _own_stems(trouble)
        general = (
            self.tells_of_a_retry
            or _OF_THE_SITE.search(trouble.clause.line)
            or trouble.after.startswith(" there ")
            or own & _GENERAL
            or not own - _BARE
        )
        return self.claims_the_attempt and not general

    def _echoes_the_site(self, clause: Clause) -> bool:
        """Whether it gives the site's complaint, word for word or by its cause and its subject."""
        line = _HARMLESS.sub(" ", _spoken(clause))
        causes, denies = _causes(line), bool(_DENIAL.search(line))
        for complaint in self.complaints:
            shared = clause.stems & complaint.stems
            whole = len(shared) >= max(2, 0.75 * len(complaint.stems)) and denies == complaint.denies
            subject = {word.stem for word in clause.words[:60] if word.stem in shared and not _causes(f" {word.text} ")}
            if (
                not self.account.deeds
                and clause.start == 0
                and id(clause.sentence) == self.opening
                and _SEEMS.match(line)
            ):
                subject.add("")
            prominent = id(clause.sentence) in self.leading or (len(shared) > 1 and (denies or not self.account.deeds))
            if whole or (causes & complaint.causes and subject and prominent):
                return True
        return False

    def _names_the_obstacle(self, clause: Clause) -> bool:
        """Whether the message's news is what stands in the way, in words of its own, as the site has said it does."""
        if clause.sentence.item or not (self._is_the_news(clause) or self._is_the_catch(clause)):
            return False
        line = _HARMLESS.sub(" ", _spoken(clause))
        if _causes(line) & self.causes and (id(clause.sentence) == self.opening or clause.link == "but"):
            return True
        # Of a thing that was not found, only that says anything.
        subject = _stems(_spoken(Sentence(clause.sentence.words[max(clause.start - 40, 0) : clause.end][:120])))
        return bool(_OBSTACLE.search(line) and subject & self.complained_of and self.causes != {"missing"})

    def _is_the_catch(self, clause: Clause) -> bool:
        """As in "I commented on it, but merging needs a review"."""
        return clause.link in ("but", "however") and id(clause.sentence) in self.leading and not self.claims_the_attempt

    def _tried_in_vain(self) -> Clause | None:
        """As in "I tried to post it, but the period is closed"."""
        tried = None
        for clause in self.account.clauses:
            if tried is not None and clause.link in ("but", "however"):
                return clause
            tried = (
                clause if _TRIED.search(clause.line) else tried if tried and tried.sentence is clause.sentence else None
            )
        return None
