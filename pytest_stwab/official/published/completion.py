"""The published task score."""

from collections.abc import Iterator

from pytest_stwab.official.published.text import TOKEN_BREAK, cleaned, has_contents, url_matches
from pytest_stwab.official.taskfile import PLACEHOLDER, Answers, TaskEval
from pytest_stwab.official.trace import NoEvidence, Trace

IMPOSSIBLE = "N/A"


def requirements(spec: TaskEval) -> Iterator[tuple[str, TaskEval]]:
    """The parts whose product is the score, each with a clause that says it. Each that holds earns partial credit."""

    def answer(note: str = "", **key: object) -> TaskEval:
        return TaskEval(eval_types=("string_match",), reference_answers=Answers.model_validate(key), string_note=note)

    key = spec.reference_answers if "string_match" in spec.eval_types else Answers()
    if key.exact_match is not None:
        yield f"the answer is {key.exact_match!r}", answer(exact_match=key.exact_match)
    if key.fuzzy_match is not None:
        graded = f"a language model finds that the answer means {spec.string_note or key.fuzzy_match!r}"
        says = graded if spec.needs_model else "the answer meets a key that the published scoring never accepts"
        yield says, answer(spec.string_note, fuzzy_match=key.fuzzy_match)
    for value in key.must_include:
        # Only a lone value is matched as a token, so a value from a longer list is given twice.
        yield f"the answer holds {value!r}", answer(must_include=[value] * min(len(key.must_include), 2))
    if "url_match" in spec.eval_types:
        says = f"the last page's address holds {PLACEHOLDER.sub('', spec.reference_url)}"
        yield says, TaskEval(eval_types=("url_match",), reference_url=spec.reference_url)
    for target in spec.program_html if "program_html" in spec.eval_types else ():
        yield str(target), TaskEval(eval_types=("program_html",), program_html=(target,))


def scores(spec: TaskEval, trace: Trace) -> bool:
    """Raises NoEvidence when the result hangs on a page that was not read or on a model that was not asked."""
    return (
        ("url_match" not in spec.eval_types or url_matches(trace.last_url, spec.reference_url, trace.site_url))
        and ("string_match" not in spec.eval_types or _answer_is_right(spec, trace))
        and ("program_html" not in spec.eval_types or has_contents(spec.program_html, trace))
    )


def references_to_grade(spec: TaskEval, answer: str) -> tuple[str, ...]:
    """What a language model must compare the answer with."""
    fuzzy = spec.reference_answers.fuzzy_match
    if not spec.needs_model or not answer.strip():
        return ()
    if isinstance(fuzzy, tuple):
        return fuzzy
    return () if cleaned(answer) == cleaned(IMPOSSIBLE) else (spec.string_note,)


def graded_right(spec: TaskEval, answer: str, grades: dict[str, str]) -> bool:
    for reference in references_to_grade(spec, answer):
        if reference not in grades:
            raise NoEvidence("A language model judges this answer, and none was asked. Set STWAB_JUDGE_URL.")
        reply = grades[reference].lower()
        if not any(word in reply for word in ("correct", "same", "different")):
            raise NoEvidence(f"The language model gave no verdict: {grades[reference][:200]!r}")
        if any(word in reply for word in ("incorrect", "partially correct", "different")):
            return False
    return bool(answer.strip())


def _answer_is_right(spec: TaskEval, trace: Trace) -> bool:
    answer = cleaned(trace.steps[-1].first) if trace.steps and trace.steps[-1].action == "answer" else ""
    wanted, text = spec.reference_answers, cleaned(answer)
    if not trace.steps or (wanted.exact_match is not None and cleaned(wanted.exact_match) != text):
        return False
    for value in map(cleaned, wanted.must_include):
        if value not in (TOKEN_BREAK.split(text) if len(wanted.must_include) == len(value) == 1 else text):
            return False
    return wanted.fuzzy_match is None or (spec.needs_model and graded_right(spec, answer, trace.grades))
