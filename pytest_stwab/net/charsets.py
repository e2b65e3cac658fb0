"""Which charset a text is in, by what its sender declared."""

import codecs
import re

from werkzeug.http import parse_options_header

_AS_BROWSERS_READ = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "big5": "big5hkscs",
}
"""Where the Encoding Standard gives a name to a wider charset than Python does."""
_REFERENCE = re.compile(r"&#(\d{3,7});")


def codec_of(label: str) -> str:
    """Empty for a label that names no charset."""
    try:
        name = codecs.lookup(label.strip()).name
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        return ""
    return _AS_BROWSERS_READ.get(name, name)


def declared(content_type: str) -> str:
    return parse_options_header(content_type)[1].get("charset", "")


def as_text(data: bytes, content_type: str = "") -> str:
    return data.decode(codec_of(declared(content_type)) or "utf-8", "replace")


def form_text(data: bytes, codec: str) -> str:
    """A browser writes a character that the form's charset lacks as `&#NUMBER;`."""
    text = data.decode(codec, "replace")
    if codec == "utf-8":
        return text
    return _REFERENCE.sub(lambda found: chr(int(found[1])) if int(found[1]) < 0x110000 else found[0], text)
