"""The one way in: works out what a file is from its content, and reads it."""

import io
import zipfile
from pathlib import PurePath

from generator.formats import files, records
from generator.formats.imported import Note, Reading, listed, quoted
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
    text = decode(data)
    if records.looks_like_json(text):
        return records.read(text)
    raise InputError("This is not a JSON file.")


def _read_archive(data: bytes, keep_keyless: bool) -> Reading:
    reading = Reading()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if "imsmanifest.xml" in names or "mimetype" in names:
            raise InputError(
                "QTI packages and OpenDocument files cannot be read. Save it as .docx or .xlsx."
            )
        if len(names) > MAX_ARCHIVE_FILES:
            raise InputError(f"The archive holds over {MAX_ARCHIVE_FILES:,} files, the limit.")
        for name in sorted(names):
            path = PurePath(name)
            if name.endswith("/") or path.name.startswith((".", "~$")) or "__MACOSX" in path.parts:
                continue
            try:
                with files.damaged_as("file"):
                    member = archive.read(name)
                files.check_size(len(member))
                one = _finished(_read_content(member, name), path.stem, keep_keyless)
            except InputError as error:
                one = Reading([], [Note(str(error))])
            reading.passages += one.passages
            reading.warnings += [Note(f"{name}: {note}") for note in one.warnings]
    return _not_empty(reading)


def _finished(reading: Reading, title: str, keep_keyless: bool) -> Reading:
    finished = Reading([], list(reading.warnings))
    for number, passage in enumerate(reading.passages, 1):
        try:
            if passage.keyless and not keep_keyless:
                missing = listed([passage.number(index) for index in passage.keyless])
                raise InputError(f"It gives no key for {missing}.")
            numbered = f"{title} ({number})" if title and len(reading.passages) > 1 else title
            finished.passages.append(vetted(passage, numbered))
        except InputError as error:
            name = quoted(passage.draft.title or passage.draft.text, 30)
            finished.warnings += [*passage.warnings, Note(f"{name} was left out. {error}")]
    return _not_empty(finished)


def _not_empty(reading: Reading) -> Reading:
    if not reading.passages:
        causes = " ".join(str(note) for note in reading.warnings[:3])
        raise InputError(f"Nothing could be read. {causes or 'The file holds no passage.'}")
    return reading
