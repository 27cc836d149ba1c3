"""PDF: typesets a printout, and takes the text out of a paper."""

import dataclasses
import io
import json
import logging
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from generator.formats import files, printing
from generator.formats.imported import Extracted, Note
from ml.errors import InputError

MAX_PAGES = 200
_TEMPLATE = Path(__file__).with_name("paper.typ")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
# Latin, Greek, Cyrillic, common punctuation and CJK: the fonts that are always there have these.
_ALWAYS_PRINTABLE = re.compile(
    "[\0-\u017f\u0391-\u045f\u2013-\u2026\u3000-\u30ff\u4e00-\u9fa5\uac00-\ud7a3\uff01-\uff5e]"
)

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its complaints quote the file


def write(printout: printing.Printout, paper: str) -> bytes:
    content = dataclasses.asdict(printout)
    has_kana = re.search("[\u3040-\u30ff]", str(content))
    content |= {
        "paper": {"a4": "a4", "letter": "us-letter"}[paper],
        "name_line": printing.NAME_LINE,
        "instruction": printing.INSTRUCTION,
        "han_language": "ja" if has_kana else "zh",
    }
    finished = _typeset(_TEMPLATE.read_text("utf-8"), content)
    finished.check_returncode()
    return finished.stdout


def unprintable(text: str) -> list[str]:
    """The characters that no font on this machine can show."""
    unusual = sorted(set(_ALWAYS_PRINTABLE.sub("", text)))
    if not unusual:
        return []
    # PDF/A forbids missing glyphs, and the refusal quotes each.
    refusal = _typeset('#json(bytes(sys.inputs.data)).join(" ")', unusual, ["a-2b"]).stderr
    return [sign for sign in unusual if sign.isprintable() and f'"{sign}'.encode() in refusal]


def _typeset(
    template: str, data: object, standards: Sequence[str] = ()
) -> subprocess.CompletedProcess[bytes]:
    request = json.dumps({"template": template, "data": data, "standards": standards})
    command = [sys.executable, "-P", str(_TEMPLATE.with_name("typesetter.py"))]
    return subprocess.run(command, input=request.encode(), capture_output=True, timeout=120)


def extract(data: bytes) -> Extracted:
    from pypdf import PdfReader
    from pypdf.errors import LimitReachedError

    with files.damaged_as("PDF"):
        document = PdfReader(io.BytesIO(data))
        if document.is_encrypted and not document.decrypt(""):
            raise InputError("This PDF has a password. Save a copy without one.")
        if len(document.pages) > MAX_PAGES:
            raise InputError(f"This PDF has over {MAX_PAGES} pages, the limit.")
        try:
            _check_unpacked_size(document.pages)
            pages = [page.extract_text().translate(_LIGATURES) for page in document.pages]
        except LimitReachedError as error:
            raise InputError(files.UNPACKS_TOO_FAR) from error
        # A scanner may stamp a few words on each page.
        pictures = [
            number
            for number, (page, text) in enumerate(zip(document.pages, pages, strict=True), 1)
            if len(text.split()) < 12 and (len(page.images) or not text.strip())
        ]
    if len(pictures) == len(pages):
        raise InputError(
            "This PDF is scanned: it holds pictures of pages, and no text. "
            "Run it through text recognition (OCR), or import the Word file."
        )
    notes = [Note("It is scanned or empty, and was not read.", n, "Page") for n in pictures]
    return Extracted("\n".join(_without_running_heads(pages)), notes)


def _check_unpacked_size(pages: Sequence[Any]) -> None:
    size = 0
    for page in pages:
        contents = page.get_contents()
        size += len(contents.get_data()) if contents is not None else 0
        if size > files.MAX_UNPACKED_BYTES:
            raise InputError(files.UNPACKS_TOO_FAR)


def _without_running_heads(pages: Sequence[str]) -> list[str]:
    """Drops a page number, or a line repeated, at the top or the foot of most pages."""
    split = [page.strip().split("\n") for page in pages]

    def edges(number: int) -> dict[int, str]:
        lines = split[number]
        return {
            index: re.sub(rf"\b{number + 1}\b", "#", lines[index].strip(), count=1)
            for index in (0, len(lines) - 1)
        }

    seen = Counter(line for number in range(len(split)) for line in set(edges(number).values()))
    kept = []
    for number, lines in enumerate(split):
        heads = {
            index
            for index, line in edges(number).items()
            if line == "#" or seen[line] > max(1, len(pages) / 2)
        }
        kept += [line for index, line in enumerate(lines) if index not in heads]
    return kept
