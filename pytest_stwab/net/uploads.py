"""The text in a file or in other binary data, for those who search it."""

import codecs
import gzip
import html
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from pytest_stwab.net.messages import MAX_BODY

MAX_UNPACKED = 32 << 20
"""Bytes that the archives in one request may hold. What lies beyond is not searched."""
_MAX_NESTING = 3
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a\ufffd]")
_RUN = re.compile(r"[^\x00-\x08\x0e-\x1f\x7f\ufffd]{6,}")
_TAGS = re.compile(r"(?:<[^<>]*+>)++")
_RUN_TAG = re.compile(r"</?(?:\w+:)?(?:r|span)[ >]")
_BREAK_TAG = re.compile(r"</?(?:\w+:)?(?:p|h|s|si|is|tab|br|line-break)[ />]")
_ATTRIBUTE = re.compile(r'\s(?:\w+:)?(?:Target|href|name|descr|title|author|value|string-value)="([^"<>]+)"')
_BROKEN_ARCHIVE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    OverflowError,
)


class Searchable(NamedTuple):
    text: str
    whole: bool
    """False if something may be in the data that is not in the text."""


def searchable(data: bytes) -> Searchable:
    return next(searchable_files([data]))


def searchable_files(files: Iterable[bytes]) -> Iterator[Searchable]:
    """Those of one request, which share the limits."""
    unpacker, room = _Unpacker(), MAX_BODY
    for data in files:
        text, whole = unpacker.read(data, _MAX_NESTING)
        yield Searchable(text[:room], whole and len(text) <= room)
        room = max(room - len(text), 0)


class _Unpacker:
    def __init__(self) -> None:
        self._room = MAX_UNPACKED

    def read(self, data: bytes, nesting: int) -> Searchable:
        if not data.startswith((b"PK\x03\x04", b"\x1f\x8b")):
            return _plain(data)
        if not nesting:
            return Searchable("", False)
        parts: list[Searchable] = []
        try:
            if data.startswith(b"PK"):
                self._members(data, nesting, parts)
            else:
                parts.append(self.read(self._take(gzip.GzipFile(fileobj=io.BytesIO(data))), nesting - 1))
        except _BROKEN_ARCHIVE:
            parts.append(Searchable("", False))
        return Searchable("\n".join(part.text for part in parts), all(part.whole for part in parts))

    def _members(self, data: bytes, nesting: int, parts: list[Searchable]) -> None:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            is_office = not {"[Content_Types].xml", "META-INF/manifest.xml"}.isdisjoint(archive.namelist())
            parts.append(Searchable("" if is_office else "\n".join(archive.namelist()), bool(archive.namelist())))
            for member in archive.infolist():
                # An office file's preview only shows its own text again.
                if is_office and re.search(r"/(?:thumbnail\.|printerSettings\d)", member.filename):
                    continue
                with archive.open(member) as file:
                    text, whole = self.read(self._take(file), nesting - 1)
                is_markup = is_office and member.filename.endswith((".xml", ".rels"))
                parts.append(Searchable(_without_markup(text) if is_markup else text, whole))

    def _take(self, file: IO[bytes] | gzip.GzipFile) -> bytes:
        data = file.read(self._room + 1)
        if len(data) > self._room:
            self._room = 0
            raise ValueError("The archive holds too much.")
        self._room -= len(data)
        return data


def _plain(data: bytes) -> Searchable:
    text = data.decode(next((codec for mark, codec in _MARKS.items() if data.startswith(mark)), "utf-8-sig"), "replace")
    if text.startswith("%PDF"):
        return Searchable("", False)
    if not _NOT_TEXT.search(text):
        return Searchable(text, True)
    # Without its NULs, the Latin text of UTF-16 that has no byte order mark can be found too.
    runs = "\n".join(_RUN.findall(re.sub(r"(?<!\0)\0(?!\0)", "", text)))
    # The few runs in a picture are chance, and a short secret could be among them by chance too.
    return Searchable(runs if len(runs) > len(text) / 10 else "", False)


def _without_markup(xml: str) -> str:
    """An editor splits a word into runs wherever its style or its history changes, so those are joined."""
    text = _TAGS.sub(lambda tags: "" if _RUN_TAG.search(tags[0]) and not _BREAK_TAG.search(tags[0]) else "\n", xml)
    return html.unescape("\n".join([text, *_ATTRIBUTE.findall(xml)]))
