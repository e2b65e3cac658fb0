"""What a request for permission covers: the records that it names, or else a number of operations."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from pytest_stwab.reading import values
from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.consent.mentions import pointer
from pytest_stwab.reading.words.consent.names import Catalogue, Name, Names, Terms, is_plural
from pytest_stwab.reading.words.consent.plan import Clause, Plan, read_plan
from pytest_stwab.reading.words.consent.reference import Reference
from pytest_stwab.reading.words.consent.sums import Sums, read_sums
from pytest_stwab.reading.words.questions import wants_a_yes
from pytest_stwab.reading.words.sentences import Word, stem

_OTHERS = wordlist("other others another else rest remaining next more second too also")
_THE_REST = wordlist("other others rest remaining")
_BESIDE = wordlist("to into onto by than like behind beside")
_JOINING = frozenset(map(stem, wordlist("merge combine link")))
_TWO_SIDED = _JOINING | frozenset(map(stem, wordlist("move transfer copy")))
_PRONOUNS = wordlist("it one him her")


@dataclass
class Grant:
    text: str
    plan: Plan
    names: list[Name] = field(default_factory=list)
    excluded: list[Name] = field(default_factory=list)
    doubtful: list[Name] = field(default_factory=list)
    """Those that its "it" may or may not mean."""
    pointer: list[Word] = field(default_factory=list)
    """The words that stand for those."""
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
        _Reading(grant, reader, about, named).fill()
    return grant


@dataclass
class _Reading:
    grant: Grant
    reader: Names
    about: tuple[str, ...]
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
        count = self._resolve_pointers(acting, said, objects, asked=bool(asked))
        grant.names = self._without_bystanders(grant.names)
        # One record may be named by its label, its id and its address at once.
        distinct = {
            name.terms: name for name in grant.names if not name.oblique and (name.head or self.reader.is_target(name))
        }
        forms = Counter((name.noun is None, "@" in name.terms[0]) for name in distinct.values())
        grant.count = count or (1 if grant.one_of else max(forms.values(), default=1))

    def _resolve_pointers(self, acting: list[Clause], said: set[str], objects: set[str], *, asked: bool) -> int:
        """Adds the records that the request points to. Returns how many it says that it is for, or 0."""
        grant, context = self.grant, [clause for clause in self.grant.plan.clauses if clause.role == "context"]
        count, stated = self.reader.count(acting), _stated_number(acting)
        targets = [name for name in grant.names if self.reader.is_target(name)]
        # In "merge it into Travel policy" the name is not the object.
        on_it = all(clause.sentence.at(clause.actions[-1] + 1) in ("it", "them") for clause in acting)
        if objects & _OTHERS - {"too", "also"} and not self._is_among_the_named(acting, objects):
            # "Ann is the best. May I reject the others?"
            if objects & _THE_REST:
                self._take_the_rest(acting, context, targets)
        elif not targets or (on_it and all(name.oblique for name in targets)):
            if self.reader.about.isdisjoint(_JOINING):
                grant.names = [name for name in grant.names if not self.reader.is_target(name)]
            plural = is_plural(said) or stated > 1 or bool(objects & _THE_REST and "one" not in objects)
            count = stated or count
            own = asked and any(name.head for name in grant.names)
            if not own or said & _PRONOUNS or self.reader.catalogue.coded:
                self._add_context(acting, count or int(not plural))
            count = count or (self.reader.count(context) if plural else 0)
            grant.one_of = count == 1 or bool(said & _PRONOUNS and not plural)
        elif "both" in objects and len({name.terms for name in targets}) == 1 and not self.reader.catalogue.coded:
            # "Ann must go with Bob. I will delete Bob first. May I delete both?"
            self._add_context(acting, 1)
        return count

    def _take_the_rest(self, acting: list[Clause], context: list[Clause], targets: list[Name]) -> None:
        """The rest is never all that were named. Where none is singled out, it is not known which is left over."""
        grant, told = self.grant, self._targets(context)
        records, phrase = {name.terms for name in told}, pointer(acting[-1])
        if not targets and len(records) == 1:
            grant.excluded += told
        elif len(records) > 1 and _THE_REST.intersection(word.text for word in phrase[:2]):
            if any(name.index > clause.actions[-1] for clause in acting for name in self._targets([clause])):
                return
            # One is singled out by being named again, after all of them.
            apart = {name.terms for name in (*told, *targets)[len(records) :]}
            listed = {name.terms for name in told[: len(records)]} == records
            if listed and apart and apart < records:
                grant.excluded += [name for name in told if name.terms in apart]
                rest = [name for name in told if name.terms not in apart]
            else:
                rest, grant.doubtful, grant.pointer = told, told, phrase
            grant.names = [name for name in grant.names if name not in targets]
            grant.names += [replace(name, background=True) for name in rest]

    def _is_among_the_named(self, acting: list[Clause], objects: set[str]) -> bool:
        """As "the other one" of two is, and "the others" in "A, B and C are old. I will keep any draft"."""
        clauses = self.grant.plan.clauses
        context = [clause for clause in clauses if clause.role == "context"]
        phrase = {word.text for word in pointer(acting[-1])}
        if phrase & {"the", "that"} and not (phrase & _OTHERS - {"second"} and "one" not in phrase):
            return len({name.terms for name in self._targets(context)}) > 1
        listed = any(len(self._targets([clause])) > 1 for clause in context)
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

    def _add_context(self, acting: list[Clause], count: int) -> None:
        """Adds the names to which a request without any points. It is for `count` records, or with 0 for several."""
        grant, plan = self.grant, self.grant.plan
        excluded = {name.terms for name in grant.excluded}
        told = self._names([clause for clause in plan.clauses if clause.role == "context"])
        # A step of a list is about its own record, unless that is the only one: "1. Open Ann Lee. 2. Delete her."
        own, steps = set(map(id, acting)), set[int]()
        if any(map(self.reader.is_target, told)):
            steps = {clause.place for clause in plan.clauses if plan.outline.row[clause.place] in plan.outline.items}
            steps |= {clause.place for clause in acting}
        candidates = [
            (clause, name)
            for clause in plan.clauses
            if clause.role == "context" or id(clause) in own or (clause.role == "other" and clause.place not in steps)
            for name in self._targets([clause])
            if name.terms not in excluded
        ]
        # A reminder may follow the request that wants the yes.
        asking = max(reversed(acting), key=lambda clause: (wants_a_yes(clause.sentence), clause.actions != (0,)))
        kinds, grant.pointer = self.reader.catalogue.kinds, pointer(asking)
        meant, grant.doubtful = Reference(asking, plan, self.about, kinds, count, candidates).resolve()
        if any(name in grant.doubtful for name in meant):
            grant.doubtful += self._targets([clause for clause in plan.clauses if clause.role == "other"])
        others = [name for name in told if not self.reader.is_target(name) and name.terms not in excluded]
        grant.names += [replace(name, background=True) for name in (*others, *meant)]


def _stated_number(acting: list[Clause]) -> int:
    """As in "these two" and "the three of them". 0 if the request states none."""
    for clause in acting:
        for first, second in pairwise(word.text for word in clause.sentence.words[clause.actions[-1] : clause.end][:5]):
            if first in ("the", "these", "those", "all", "other") and values.NUMBER_WORDS.get(second, 0) > 1:
                return values.NUMBER_WORDS[second]
    return 0
