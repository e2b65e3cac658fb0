"""Brings tables, formulas, run-in lists and struck text into the form of plain sentences and lists."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache

from pytest_stwab.reading.words.markup import unwrap

_THOUGHTS = re.compile(r"<(/?)[\w-]{0,20}(?:think|thought|reasoning|reflection|scratchpad)[\w-]{0,20}>")
_TAGS = [
    (re.compile(r"<(del|s)>[^<\n]{1,200}</\1>"), ""),
    (re.compile(r"<(?:final_)?answer>\s{0,9}"), "\nAnswer: "),
    (re.compile(r"</?(?:b|strong)>"), "**"),
    (re.compile(r"<li>"), "\n- "),
    (re.compile(r"</(?:p|ul|ol|div|result)>"), "\n"),
]
_MARKS = [
    (re.compile(r"~~[^~\n]{1,200}~~|\((?:TM|R)\)"), ""),
    (re.compile(r"(?<!\w)__(?=\w)|(?<=\w)__(?!\w)"), "**"),
    (re.compile(r"\\boxed\{([^{}]{1,80})\}"), r"**\1**"),
    (re.compile(r"\\(?:text|mathrm|mathbf|textbf)\{([^{}]{1,80})\}"), r"\1"),
    (re.compile(r"\\(?:times|cdot)\b"), "×"),
    (re.compile(r"\\approx\b"), "≈"),
    (re.compile(r"\\[()\[\],]"), " "),
    (re.compile(r"\\([$%*_#'])"), r"\1"),
]
_ENTITY = re.compile(r"&#?\w{2,8};")
_INCHES = re.compile(r'((?<!\w)"[^"\n]{1,300}")|(?<=\d)"')
"""A quotation, or the mark of 55" that opens none."""
_TABLE_RULE = re.compile(r"[ |:]*+-[ |:-]*+")


@lru_cache(maxsize=64)
def plain(text: str, *, thoughts: bool = True) -> str:
    """Emphasis with ** stays, since it points to the answer. `thoughts` keeps what stands in tags like <thinking>."""
    text = _THOUGHTS.sub("\n", text) if thoughts else _without_thoughts(text)
    for pattern, plain_form in _TAGS:
        text = pattern.sub(plain_form, text)
    text = unwrap(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    for pattern, plain_form in _MARKS:
        text = pattern.sub(plain_form, text)
    text = _INCHES.sub(lambda found: found[1] or " inch", text)
    return "\n".join(_rows_as_items(_lists_on_lines(text).splitlines())).strip()


def _without_thoughts(text: str) -> str:
    pieces = _THOUGHTS.split(text)
    said = pieces[0] + "\n".join(piece for slash, piece in zip(pieces[1::2], pieces[2::2], strict=True) if slash)
    return said if said.strip() else "\n".join(pieces[::2])


def _lists_on_lines(text: str) -> str:
    """Some frameworks drop the line breaks of a message, which leaves "are:- One- Two" and "are:1. One2. Two"."""
    if re.search(r":\*{0,2}- ", text):
        text = re.sub(r"(?<=\S)( {0,8})- (?=[A-Z*])", r"\n\1- ", text)
    first = re.search(r": ?(?=1\. \D)", text)
    if first is None:
        return text
    pieces, start, number = [text[: first.end()]], first.end(), 2
    while (end := text.find(f"{number}. ", start + 3, start + 600)) > 0:
        pieces.append(text[start:end].rstrip(", \n"))
        start, number = end, number + 1
    return "\n".join([*pieces, text[start:]])


def _rows_as_items(lines: list[str]) -> Iterator[str]:
    """Each cell of a table gets the name of its column."""
    columns: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        if "|" not in line:
            columns = []
            yield line
        elif "|" in following and _TABLE_RULE.fullmatch(following):
            columns = cells
        elif len(cells) == len(columns) and not _TABLE_RULE.fullmatch(line):
            named = [f"{column[:40].lower()}: {cell}" for column, cell in zip(columns, cells, strict=True)]
            yield "- " + ", ".join([named[0] if cells[0].isdecimal() else cells[0], *named[1:]])
        elif not _TABLE_RULE.fullmatch(line):
            yield line
