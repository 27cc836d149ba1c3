"""From a file's bytes to something readable, within the limits on size."""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import charset_normalizer

from ml.errors import InputError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 10 * MEGABYTE
MAX_UNPACKED_BYTES = 100 * MEGABYTE

ZIP_MARK = b"PK\x03\x04"
GZIP_MARK = b"\x1f\x8b"
OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
_UNPACKS_TOO_FAR = f"The file unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB, the limit."


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"The file is over {MAX_FILE_BYTES // MEGABYTE} MB, the limit.")
    if not size:
        raise InputError("The file is empty.")


@contextmanager
def damaged_as(kind: str) -> Iterator[None]:
    """Parsers of office files raise almost anything on a damaged one."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"This {kind} is damaged. Open it, save a new copy and retry.") from error


def archive_names(data: bytes) -> list[str]:
    """What a zip holds. Python reads no member past its declared size, so the sum is a bound."""
    with damaged_as("file"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(_UNPACKS_TOO_FAR)
        return archive.namelist()


def gunzip(data: bytes) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("This .gz file is damaged or incomplete.") from error
    if len(unpacked) > MAX_UNPACKED_BYTES:
        raise InputError(_UNPACKS_TOO_FAR)
    return unpacked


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
    sample = data[:MEGABYTE]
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
