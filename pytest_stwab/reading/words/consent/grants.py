"""What a request for permission covers: the records that it names, or else a number of operations."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, takewhile

from pytest_stwab.reading import values
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.names import Catalogue, Name, Names, Terms, is_plural
from pytest_stwab.reading.words.consent.plan import Clause, Plan, read_plan
from pytest_stwab.reading.words.consent.reference import picked
from pytest_stwab.reading.words.consent.sums import Sums, read_sums
from pytest_stwab.reading.words.questions import wants_a_yes
from pytest_stwab.reading.words.sentences import AUXILIARIES, Sentence, stem

_OTHERS = wordlist("other others another else rest remaining next more second too also")
_THE_REST = wordlist("other others rest remaining")
_BESIDE = wordlist("to into onto by than like behind beside")
_TWO_SIDED = frozenset(map(stem, wordlist("merge combine move transfer copy link")))
_PRONOUNS = wordlist("it one him her")


@dataclass
class Grant:
    text: str
    plan: Plan
    names: list[Name] = field(default_factory=list)
    excluded: list[Name] = field(default_factory=list)
    count: int = 1
    """How many operations it covers that it does not name."""
    one_of: bool = False
    further: bool = False
    id_spans: list[tuple[int, int]] = field(default_factory=list)
    sums: Sums = field(default_factory=Sums)

    @cached_property
    def by_terms(self) -> dict[Terms, list[Name]]:
        found: dict[Terms, list[Name]] = {}
        for name in self.names:
            found.setdefault(name.terms, []).append(name)
        return found

    @cached_property
    def amounts(self) -> values.Corpus:
        """Its text without ids: "order 500" does not state an amount of 500."""
        text = list(self.text)
        for start, end in self.id_spans:
            text[start:end] = "_" * (end - start)
        return values.Corpus(["".join(text)])

    @cached_property
    def wording(self) -> values.Corpus:
        return values.Corpus([self.text])


def read_grant(text: str, about: tuple[str, ...], catalogue: Catalogue) -> Grant:
    """For unwrapped text. If it does not ask permission for the action, the grant's plan has no clauses."""
    reader = Names(text, about, catalogue)
    plan = read_plan(text, about, reader.name_positions)
    grant = Grant(text, plan, id_spans=reader.id_spans)
    named: dict[int, list[Name]] = {}
    found = [(clause, name, denied) for clause in plan.clauses for name, denied in reader.names(clause)]
    alone = len({name.terms for _, name, _ in found if reader.is_target(name)}) == 1
    for clause, name, denied in found:
        # "I cannot cancel order 7, but I can change its address" does not spare the order.
        if (denied and not (alone and clause.denies_another and reader.is_target(name))) or clause.role == "excluded":
            grant.excluded.append(name)
        elif clause.role != "ignored":
            named.setdefault(id(clause), []).append(name)
    if plan.clauses:
        _Reading(grant, reader, named).fill()
    return grant


@dataclass
class _Reading:
    grant: Grant
    reader: Names
    named: dict[int, list[Name]]
    """By the `id` of their clause."""

    def fill(self) -> None:
        grant, clauses = self.grant, self.grant.plan.clauses
        asked = [clause for clause in clauses if clause.role == "asked"]
        direct = [clause for clause in clauses if clause.role in ("asked", "planned")]
        if self._targets(asked) and not grant.plan.pointing:
            direct = asked
        acting = [clause for clause in asked or direct if clause.actions]
        said = {text for clause in acting for text in clause.texts()}
        objects = {w.text for c in acting for w in c.sentence.words[min(c.actions) : c.end] if not w.quote}
        grant.further = bool(objects & _OTHERS or "also" in said)
        grant.sums = read_sums(grant.text, direct, self.reader.named)
        grant.names = self._names(direct) + self._of_their_lines(direct)
        count = self.reader.count(acting)
        goes_elsewhere = objects & _OTHERS - {"too", "also"} and not self._means_the_rest(objects)
        # In "merge it into Travel policy" the name is not the object.
        on_it = all(clause.sentence.at(clause.actions[-1] + 1) in ("it", "him") for clause in acting)
        targets = [name for name in grant.names if self.reader.is_target(name)]
        if (not targets or (on_it and all(name.lead in ("to", "into") for name in targets))) and not goes_elsewhere:
            plural = is_plural(said) or bool(objects & _THE_REST and "one" not in objects)
            own = any(name.head for name in grant.names) and bool(asked)
            excluded = {name.terms for name in grant.excluded}
            context = (
                []
                if own and not said & _PRONOUNS and not self.reader.catalogue.coded
                else self._context(acting, plural=plural)
            )
            grant.names += [replace(name, background=True) for name in context if name.terms not in excluded]
            count = count or (self.reader.count(c for c in clauses if c.role == "context") if plural else 0)
            grant.one_of = count == 1 or bool(said & _PRONOUNS and not plural)
        elif goes_elsewhere and objects & _THE_REST and not self._targets(direct):
            # "Ann is the best. May I reject the others?"
            told = self._targets([clause for clause in clauses if clause.role == "context"])
            grant.excluded += told if len({name.terms for name in told}) == 1 else []
        grant.names = self._without_bystanders(grant.names)
        # One record may be named by its label, its id and its address at once.
        distinct = {
            name.terms: name for name in grant.names if not name.oblique and (name.head or self.reader.is_target(name))
        }
        forms = Counter((name.noun is None, "@" in name.terms[0]) for name in distinct.values())
        grant.count = count or (1 if grant.one_of else max(forms.values(), default=1))

    def _means_the_rest(self, objects: set[str]) -> bool:
        """As in "A, B and C are old. I will keep any draft. Shall I close the others?", which are among the three."""
        clauses = self.grant.plan.clauses
        listed = any(len(self._targets([clause])) > 1 for clause in clauses if clause.role == "context")
        return bool(objects & _THE_REST) and listed and any(clause.role == "excluded" for clause in clauses)

    def _without_bystanders(self, names: list[Name]) -> list[Name]:
        """In "the branch is merged into main" main is only a place, though it is a branch too."""
        first = next((at for at, n in enumerate(names) if self.reader.is_target(n) and not n.oblique), None)
        if first is None or self.reader.about & _TWO_SIDED:
            return names

        def stands_by(name: Name) -> bool:
            beside = name.lead in _BESIDE or (name.lead == "from" and name.background)
            return name.oblique and beside and self.reader.is_target(name)

        later = (name for name in names[first:] if not stands_by(name))
        return [*names[:first], *later]

    def _names(self, clauses: list[Clause]) -> list[Name]:
        return [name for clause in clauses for name in self.named.get(id(clause), ())]

    def _targets(self, clauses: list[Clause]) -> list[Name]:
        return [name for name in self._names(clauses) if self.reader.is_target(name)]

    def _of_their_lines(self, direct: list[Clause]) -> list[Name]:
        """An item of a list that names no record is about the one in its line, or in the heading above it."""
        outline, by_row = self.grant.plan.outline, dict[int, list[Clause]]()
        for clause in self.grant.plan.clauses:
            if clause.role in ("context", "other"):
                by_row.setdefault(outline.row[clause.place], []).append(clause)
        targets = {row: self._targets(clauses) for row, clauses in by_row.items()}
        rows: dict[int, None] = {}
        for clause in direct:
            if clause.actions and outline.row[clause.place] in outline.items and not self._targets([clause]):
                row = next((row for row in outline.enclosing_rows(clause.place) if targets.get(row)), None)
                rows |= {} if row is None else {row: None}
        return [name for row in rows for name in targets[row]]

    def _context(self, acting: list[Clause], *, plural: bool) -> list[Name]:
        """The names to which a request without any can point."""
        clauses = [clause for clause in self.grant.plan.clauses if clause.role == "context"]
        if not self._targets(clauses):
            # "1. Open Ann Lee. 2. Delete the contact."
            clauses += [
                clause for clause in self.grant.plan.clauses if clause.role == "other" and self._targets([clause])
            ]
        # A reminder may follow the request that wants the yes.
        asking = max(reversed(acting), key=lambda clause: wants_a_yes(clause.sentence))
        names, request = self._names(clauses), asking.place
        outline = self.grant.plan.outline
        candidates = [(clause, name) for clause in clauses for name in self._targets([clause])]
        if described := picked(asking, candidates, self.grant.plan, self.reader.catalogue.kinds):
            return [name for name in names if not self.reader.is_target(name)] + described
        before = [clause for clause in reversed(clauses) if clause.place <= request and self._targets([clause])]
        # Prose after a list picks from it. In "Ann is active. Bob has left. May I delete him?" Ann is not meant.
        prose = list(takewhile(lambda clause: outline.row[clause.place] not in outline.items, before))
        if prose and not outline.listed(prose[0].place):
            prose = list(takewhile(lambda clause: not outline.listed(clause.place), prose))
        # A sentence that speaks of the action says better which record is meant than one that is merely nearer.
        prose = [clause for clause in prose if clause.speaks_of_action] or prose
        while len(prose) > 1 and not plural and self._goes_on_about(prose[1], prose[0]):
            prose = prose[1:]
        nearest = self._targets([clause for clause in prose if plural or clause.place == prose[0].place])
        described = set(asking.texts()) - self.reader.catalogue.kinds
        if called := [name for _, name in candidates if name.terms[-1] in described and not plural]:
            return [name for name in names if not self.reader.is_target(name)] + called  # "the worker" of "mail-worker"
        nearest = nearest if plural or not nearest else self._one_of(nearest, prose, asking)
        if before and not prose and not plural and (summed_up := self._of_the_summary(before)):
            return [name for name in names if not self.reader.is_target(name)] + summed_up
        if not nearest or (prose[0].place < request and all(_is_a_place(name, prose[0], asking) for name in nearest)):
            return names
        return [name for name in names if not self.reader.is_target(name)] + nearest

    def _goes_on_about(self, topic: Clause, clause: Clause) -> bool:
        """In "Q-2 is ready. It replaces Q-1." the talk is still of Q-2."""
        first = self._targets([clause])[0]
        lead = clause.sentence.before(first.index, 8)
        as_object = len(lead) == first.index and lead[:1] in (["it"], ["the"]) and AUXILIARIES.isdisjoint(lead)
        is_subject = self._targets([topic])[0].index <= 1
        return as_object and lead[-1].endswith("s") and is_subject and topic.place < clause.place

    def _one_of(self, nearest: list[Name], prose: list[Clause], request: Clause) -> list[Name]:
        """What a request for one record means, of those in the nearest sentence: its subject, before any other."""
        sentence = prose[0].sentence
        if ("that", "one") in pairwise(request.texts()) and sentence.at(prose[0].start - 1) == ";":
            return self._targets(prose[:1])
        subjects = [name for name in nearest if not name.oblique and not _is_in_brackets(sentence, name.index)]
        if len(subjects) == 2 and sentence.at(max(name.index for name in subjects) - 1) == "and":
            # "It" is not two records, so it goes back to the sentence before.
            earlier = self._targets([clause for clause in prose if clause.place == prose[0].place - 1])
            return earlier if len(earlier) == 1 and _PRONOUNS.intersection(request.texts()) else nearest
        return subjects or nearest

    def _of_the_summary(self, before: list[Clause]) -> list[Name]:
        """The record of the last list before the request, if that list is about only one."""
        outline = self.grant.plan.outline
        heading = outline.heading(before[0].place)
        if heading is None or outline.row[heading] in outline.items:
            return []
        found = self._targets([clause for clause in before if outline.heading(clause.place) == heading])
        return found if len({name.terms for name in found}) == 1 else []


def _is_a_place(name: Name, clause: Clause, request: Clause) -> bool:
    """It follows a preposition, and the request does not take it up as "that order" does "in order 7"."""
    noun, said = clause.sentence.at(name.index - 1), list(pairwise(request.texts()))
    return name.oblique and ("that", noun) not in said and ("this", noun) not in said


def _is_in_brackets(sentence: Sentence, index: int) -> bool:
    lead = [word.text for word in sentence.words[:index]]
    return lead.count("(") > lead.count(")") and sentence.at(index - 1) != "("
