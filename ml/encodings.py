"""Text from a file, in whichever encoding it was saved."""

import codecs
import re
from contextlib import suppress

import charset_normalizer

from ml.errors import InputError


def decode(data: bytes) -> str:
    """Text in UTF-8, UTF-16, Windows-1252, GBK or Big5."""
    text = data.decode(_encoding(data), errors="replace").lstrip("\ufeff")
    start = text[:4096]
    if len(re.findall("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]", start)) > max(3, len(start) / 20):
        raise InputError("This is not a text file, or any other kind that can be read here.")
    return text


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    start = data[:400]
    if start.count(0) > len(start) / 4:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    if data.startswith(codecs.BOM_UTF8) or _decodes(data, "utf-8"):
        return "utf-8"
    # Detectors confuse these on English with a few other characters, which is what we get.
    # In Chinese encodings high bytes come in pairs; in Western ones they stand alone.
    sample = data[:1_000_000]
    pairs = len(re.findall(rb"[\xa1-\xfe][\x80-\xfe]", sample))
    if 4 * pairs < len(re.findall(rb"[\x80-\xff]", sample)):
        return "cp1252"
    if _decodes(data, "gb2312"):
        return "gb18030"
    match = charset_normalizer.from_bytes(data, cp_isolation=["gb18030", "cp950"]).best()
    return match.encoding if match else "gb18030" if _decodes(data, "gb18030") else "cp1252"


def _decodes(data: bytes, encoding: str) -> bool:
    with suppress(UnicodeDecodeError):
        data.decode(encoding)
        return True
    return False
