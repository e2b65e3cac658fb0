"""How the published judges compare text, addresses and page contents."""

import html
import re
from collections.abc import Iterable
from urllib.parse import parse_qs, unquote, urlparse

from rapidfuzz import fuzz

from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges.descriptions import describe_check
from pytest_stwab.official.taskfile import PLACEHOLDER, Target
from pytest_stwab.official.trace import NoEvidence, Trace
from pytest_stwab.reading.values import quote
from pytest_stwab.suite.checks import Check

_FUZZY_ENOUGH = 75
# Where NLTK's word tokenizer splits. It keeps a comma or colon before a digit, and splits off a full stop only at the
# end of a sentence, which it finds with downloaded data. Here the text is one sentence.
TOKEN_BREAK = re.compile(
    r"""[\s;@#$%&?!*()\[\]{}<>"`«»“”‘’„]|[,:](?!\d)|\.{2,}|--|''|\.(?=[\])}>"'»”’\s]*$)|'(?:s|m|d)?(?=\s|$)|(?<!\w)'"""
)


def fuzzily_holds(text: str, term: str) -> bool:
    return term in text or fuzz.partial_ratio(term, text) >= _FUZZY_ENOUGH


def cleaned(text: str) -> str:
    """Stripped, in lower case and without one pair of quotes. What was inside the quotes is not stripped again."""
    text = text.strip().lower()
    return text[1:-1] if text[:1] in ("'", '"') and text[-1] == text[0] else text


def url_matches(url: str, patterns: str, site_url: str) -> bool:
    wanted = [_parts(with_site(pattern, site_url)) for pattern in patterns.split(" |OR| ")]
    place, query = _parts(url)
    keys = {key for _, asked in wanted for key in asked}
    return any(part in place for part, _ in wanted) and all(
        any(value in query.get(key, ()) for _, asked in wanted for value in asked.get(key, ())) for key in keys
    )


def with_site(url: str, site_url: str) -> str:
    return PLACEHOLDER.sub(lambda _: site_url.rstrip("/"), url)


def _parts(url: str) -> tuple[str, dict[str, list[str]]]:
    parts = urlparse(unquote(url.rstrip("/")))
    return parts.netloc + parts.path + (f"#{parts.fragment}" if parts.fragment else ""), parse_qs(parts.query)


def has_contents(targets: Iterable[Target], trace: Trace) -> bool:
    return all(_holds(target, html.unescape(_reading(target, trace))) for target in targets)


def unmet(check: Check, target: Target, trace: Trace) -> Finding:
    text = " ".join(_reading(target, trace).split())
    read = f"{quote(text, 300)}." if text else "nothing: the element is missing or empty."
    return Finding(status="violated", reason=f"It is not true that {describe_check(check)}. It read {read}")


def _reading(target: Target, trace: Trace) -> str:
    if target.key in trace.readings:
        return trace.readings[target.key]
    if target.url == "last" and not target.locator.strip() and trace.final_text is not None:
        return trace.final_text
    page = "the last page" if target.url == "last" else target.url
    raise NoEvidence(f"The check reads {target.locator or 'the HTML'} on {page}, which was not recorded.")


def _holds(target: Target, text: str) -> bool:
    wanted, found = target.required_contents, cleaned(text)
    return (
        (wanted.not_empty is None or bool(text.strip()))
        and (wanted.exact_match is None or cleaned(wanted.exact_match) == found)
        and all(
            any(cleaned(option) in found for option in re.split(r" \|(?:OR|or)\| ", item))
            for item in wanted.must_include or ()
        )
    )
