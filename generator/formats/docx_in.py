"""The text of a Word document as it looks on paper, with its list numbers and underlined blanks."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from lxml import etree
from lxml.etree import _Element as Element

from generator.formats import files
from generator.formats.imported import LETTERS, Extracted, Note
from ml.errors import InputError

_NAMES = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
_W = f"{{{_NAMES['w']}}}"
_SIGNS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_MAX_PART_BYTES = 20 * files.MEGABYTE  # a parsed tree takes ten times as much


def extract(data: bytes) -> Extracted:
    with files.damaged_as("Word file"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        main = min(n for n in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", n))
        document = _part(archive, main)
        numbering = _Numbering(
            _part(archive, "word/numbering.xml"), _part(archive, "word/styles.xml")
        )
        # Tracked deletions, and the second copy of each text box that is kept for old readers.
        etree.strip_elements(document, f"{_W}del", f"{_W}moveFrom", "{*}Fallback")
        text = "\n".join(_lines(document, numbering))
    has_pictures = document.find(".//{*}blip") is not None
    if not text.strip() and has_pictures:
        raise InputError("This Word file holds only pictures, such as scanned pages, and no text.")
    return Extracted(text, [Note("The file's pictures were left out.")] * has_pictures)


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    if name not in archive.namelist():
        return etree.Element("missing")
    if archive.getinfo(name).file_size > _MAX_PART_BYTES:
        raise InputError("This Word file holds too much text. Split it into shorter files.")
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def _value(element: Element, path: str) -> str:
    return "".join(element.xpath(f"{path}/@w:val", namespaces=_NAMES)[:1])


class _Numbering:
    """Word stores which list a paragraph is in, and not the "41." or "B." that it shows."""

    def __init__(self, numbering: Element, styles: Element) -> None:
        self.styles = {style.get(f"{_W}styleId"): style for style in styles}
        self.lists = {one.get(f"{_W}numId"): one for one in numbering.iterfind(f"{_W}num")}
        self.kinds = {
            kind.get(f"{_W}abstractNumId"): kind for kind in numbering.iterfind(f"{_W}abstractNum")
        }
        self.counters: dict[str, dict[int, int]] = defaultdict(dict)
        self.begun: set[tuple[str, int]] = set()

    def label(self, paragraph: Element) -> str:
        style = self.styles.get(_value(paragraph, "w:pPr/w:pStyle"), paragraph)
        name = _value(paragraph, "w:pPr/w:numPr/w:numId") or _value(style, "w:pPr/w:numPr/w:numId")
        if name not in self.lists:
            return ""
        depth = int(_value(paragraph, "w:pPr/w:numPr/w:ilvl") or 0)
        kind = _value(self.lists[name], "w:abstractNumId")
        override = f"w:lvlOverride[@w:ilvl={depth}]"

        def setting(field: str) -> str:
            own = _value(self.lists[name], f"{override}/w:lvl/w:{field}")
            return own or _value(self.kinds[kind], f"w:lvl[@w:ilvl={depth}]/w:{field}")

        # Lists of one kind share their counters, unless one says where it starts.
        counters = self.counters[kind]
        restart = _value(self.lists[name], f"{override}/w:startOverride")
        if restart and (name, depth) not in self.begun:
            counters[depth] = int(restart)
        else:
            counters[depth] = counters.get(depth, int(setting("start") or 1) - 1) + 1
        self.begun.add((name, depth))
        self.counters[kind] = {level: n for level, n in counters.items() if level <= depth}
        letter = LETTERS[(counters[depth] - 1) % len(LETTERS)]
        shown = {"upperLetter": letter, "lowerLetter": letter.lower(), "bullet": ""}.get(
            setting("numFmt"), str(counters[depth])
        )
        pattern = setting("lvlText").replace(f"%{depth + 1}", shown) if shown else ""
        return re.sub(r"%\d\.?", "", pattern) + " " * bool(pattern)


def _lines(container: Element, numbering: _Numbering) -> Iterator[str]:
    for child in container:
        if child.tag == f"{_W}p":
            boxes = list(child.iter(f"{_W}txbxContent"))
            boxed = [line for box in boxes for line in _lines(box, numbering)]
            for box in boxes:
                box.clear()
            yield numbering.label(child) + _paragraph(child)
            yield from boxed
        elif child.tag == f"{_W}tr":
            yield "\t".join(
                "\n".join(_lines(cell, numbering)) for cell in child.iterfind(f"{_W}tc")
            )
        else:
            yield from _lines(child, numbering)


def _paragraph(paragraph: Element) -> str:
    pieces = []
    runs = (run for run in paragraph.iter(f"{_W}r") if not _is_on(run, "vanish"))
    for is_underlined, group in groupby(runs, lambda run: _is_on(run, "u")):
        text = "".join(
            (part.text or "") if part.tag == f"{_W}t" else _SIGNS.get(part.tag, "")
            for run in group
            for part in run
        )
        is_blank = len(text) > 1 or text.isdigit() or text == "\t"
        if is_underlined and is_blank and re.fullmatch(r"[\s_]*+[(（]?\d*+[)）.]?[\s_]*+", text):
            text = f"___{text.strip().strip('_.')}___"
        pieces.append(text)
    return "".join(pieces)


def _is_on(run: Element, name: str) -> bool:
    setting = run.find(f"{_W}rPr/{_W}{name}")
    return setting is not None and setting.get(f"{_W}val") not in ("none", "0", "false")
