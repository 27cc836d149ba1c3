"""The one way in: works out what a file is from its content, and reads it."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from generator.formats import docx_in, files, moodle, pdf, records, spreadsheet, tables, text
from generator.formats.imported import Extracted, Note, Reading, UnreadableTextError, listed, quoted
from generator.formats.vetting import vetted
from ml.encodings import decode
from ml.errors import InputError

MAX_ARCHIVE_FILES = 10_000


def read_file(data: bytes, name: str, *, keep_keyless: bool = False) -> Reading:
    """Every passage that can be read; raises InputError if there is none.

    A passage that lacks keys is left out, unless the caller undertakes to propose them.
    """
    files.check_size(len(data))
    if data.startswith(files.GZIP_MARK):
        data, name = files.gunzip(data), name.removesuffix(".gz")
    if data.startswith(files.ZIP_MARK) and "[Content_Types].xml" not in files.archive_names(data):
        return _read_archive(data, keep_keyless)
    return _finished(_read_content(data, name), PurePath(name).stem, keep_keyless)


def _read_content(data: bytes, name: str) -> Reading:
    if data.lstrip().startswith(files.PDF_MARK):
        return _read_document(pdf.extract(data), is_wrapped=True)
    if data.startswith(files.OLD_OFFICE_MARK):
        raise InputError(
            "This is an old Word or Excel file, or it has a password. "
            "Save it as .docx or .xlsx without one."
        )
    if data.startswith(files.ZIP_MARK):
        if any(part.startswith("word/document") for part in files.archive_names(data)):
            return _read_document(docx_in.extract(data), is_wrapped=False)
        return _read_workbook(data)
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        raise InputError("This is a picture. Run it through text recognition (OCR) first.")
    return _read_text(decode(data), name)


def _read_text(content: str, name: str) -> Reading:
    suffix = PurePath(name).suffix.lower()
    if records.looks_like_json(content) or suffix in (".json", ".jsonl"):
        return records.read(content)
    if moodle.looks_like_xml(content):
        return moodle.read(content)
    if content.lstrip().lower().startswith(("{\\rtf", "<!doctype html", "<html")):
        raise InputError("RTF and HTML files cannot be read. Save it as .docx, or paste its text.")
    if suffix in (".csv", ".tsv") or spreadsheet.starts_with_header(content):
        return _read_table(tables.csv_rows(content))
    return text.read(content)


def _read_document(extracted: Extracted, *, is_wrapped: bool) -> Reading:
    reading = text.read(extracted.text, is_wrapped=is_wrapped)
    return replace(reading, warnings=[*extracted.warnings, *reading.warnings])


def _read_workbook(data: bytes) -> Reading:
    sheets = list(tables.read_sheets(data))
    if len(sheets) == 1:
        return _read_table(sheets[0][1])
    return _together((f"Sheet “{name}”", partial(_read_table, rows)) for name, rows in sheets)


def _together(parts: Iterable[tuple[str, Callable[[], Reading]]]) -> Reading:
    """A file's sheets or an archive's files. One that cannot be read costs no other."""
    reading = Reading()
    for name, read in parts:
        try:
            one = read()
        except InputError as error:
            one = Reading([], [Note(str(error), is_loss=True)])
        reading.passages += one.passages
        reading.warnings += [Note(f"{name}: {note}", is_loss=note.is_loss) for note in one.warnings]
    return reading


def _read_table(rows: list[list[str]]) -> Reading:
    if reading := spreadsheet.read(rows):
        return reading
    with suppress(InputError):  # a printed paper may have been pasted into cells
        reading = text.read("\n".join("\t".join(row).strip() for row in rows))
        if any(passage.draft.blanks for passage in reading.passages):
            return reading
    raise InputError(spreadsheet.HOW_TO)


def _read_archive(data: bytes, keep_keyless: bool) -> Reading:
    names = files.archive_names(data)
    if "imsmanifest.xml" in names or "mimetype" in names:
        raise InputError(
            "QTI packages and OpenDocument files cannot be read. Save it as .docx or .xlsx."
        )
    if len(names) > MAX_ARCHIVE_FILES:
        raise InputError(f"The archive holds over {MAX_ARCHIVE_FILES:,} files, the limit.")
    unpacked = 0

    def read(archive: zipfile.ZipFile, name: str) -> Reading:
        nonlocal unpacked
        with files.damaged_as("file"):
            member = archive.read(name)
        unpacked += files.checked_size(member)  # a Word file is itself a zip
        if unpacked > files.MAX_UNPACKED_BYTES:
            raise InputError(files.UNPACKS_TOO_FAR)
        return _finished(_read_content(member, name), PurePath(name).stem, keep_keyless)

    wanted = sorted(name for name in names if not re.search(r"/$|(?:^|/)(?:\.|~\$|__MACOSX)", name))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return _not_empty(_together((name, partial(read, archive, name)) for name in wanted))


def _finished(reading: Reading, title: str, keep_keyless: bool) -> Reading:
    finished = Reading([], list(reading.warnings), reading.text)
    for number, passage in enumerate(reading.passages, 1):
        try:
            if passage.keyless and not keep_keyless:
                missing = listed([passage.number(index) for index in passage.keyless])
                raise InputError(f"It gives no key for {missing}.")
            numbered = f"{title} ({number})" if title and len(reading.passages) > 1 else title
            finished.passages.append(vetted(passage, numbered))
        except InputError as error:
            name = quoted(passage.draft.title or passage.draft.text, 30)
            finished.warnings += [
                Note(f"{name} was left out. {error}", is_loss=True),
                *passage.warnings,
            ]
    return _not_empty(finished)


def _not_empty(reading: Reading) -> Reading:
    if not reading.passages:
        causes = " ".join(str(note) for note in reading.warnings[:3])
        message = f"Nothing could be read. {causes or 'The file holds no passage.'}"
        raise UnreadableTextError(message, reading.text)
    return reading
