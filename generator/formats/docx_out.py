"""A printout as a Word document, in named styles and with tab stops, so that it is easy to edit."""

import io
from typing import Any

from generator.formats import printing

_PAGE_MILLIMETRES = {"a4": (210, 297), "letter": (215.9, 279.4)}
_MARGIN, _NUMBER_WIDTH = 20, 9


def write(printout: printing.Printout, paper: str) -> bytes:
    from docx import Document
    from docx.shared import Mm

    document = Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = printout.title, "", ""
    section = document.sections[0]
    section.page_width, section.page_height = map(Mm, _PAGE_MILLIMETRES[paper])
    section.left_margin = section.right_margin = Mm(_MARGIN)
    section.top_margin = section.bottom_margin = Mm(_MARGIN)
    _add_styles(document, _PAGE_MILLIMETRES[paper][0] - 2 * _MARGIN)
    section.footer.paragraphs[0].text = printout.code
    for sheet in printout.sheets:
        _add_sheet(document, sheet)
    for key in printout.keys:
        _add_key(document, key, starts_page=bool(printout.sheets) and key is printout.keys[0])
    document.save(output := io.BytesIO())
    return output.getvalue()


def _add_styles(document: Any, width: float) -> None:
    from docx.enum.style import WD_STYLE_TYPE
    from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
    from docx.shared import Mm, Pt, RGBColor

    def style(name: str, size: float, after: float) -> Any:
        styles = document.styles
        made = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        if name != "Normal":
            made.base_style = styles["Normal"]
        for fonts in made.element.xpath("w:rPr/w:rFonts"):  # the theme's font would win
            fonts.getparent().remove(fonts)
        made.font.name, made.font.size = "Times New Roman", Pt(size)
        made.font.color.rgb = RGBColor(0, 0, 0)
        made.paragraph_format.space_after, made.paragraph_format.line_spacing = Pt(after), 1
        return made

    style("Normal", 11, 3)
    style("Heading 1", 16, 4).paragraph_format.space_before = Pt(16)
    style("Footer", 8.5, 0).paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    style("Passage", 11.5, 8).paragraph_format.line_spacing = 1.25
    instruction = style("Instruction", 11, 8)
    instruction.font.italic = instruction.paragraph_format.keep_with_next = True
    name_line = style("Name line", 10, 0).paragraph_format
    name_line.tab_stops.add_tab_stop(Mm(width), WD_TAB_ALIGNMENT.RIGHT)
    for columns in range(1, 6):
        row = style(f"Options in {columns}", 11, 4).paragraph_format
        row.left_indent, row.first_line_indent = Mm(_NUMBER_WIDTH), Mm(-_NUMBER_WIDTH)
        row.keep_together = True
        for column in range(columns):
            place = _NUMBER_WIDTH + column * (width - _NUMBER_WIDTH) / columns
            row.tab_stops.add_tab_stop(Mm(place))
    key = style("Key", 11, 3).paragraph_format
    for column in range(1, 4):
        key.tab_stops.add_tab_stop(Mm(column * width / 4))


def _add_sheet(document: Any, sheet: printing.StudentSheet) -> None:
    is_first = not document.paragraphs
    top = document.add_paragraph(f"{printing.NAME_LINE}\t", "Name line")
    top.add_run(sheet.version).bold = True
    top.paragraph_format.page_break_before = not is_first
    for passage in sheet.passages:
        document.add_heading(passage.title)
        document.add_paragraph(printing.INSTRUCTION, "Instruction")
        for paragraph in passage.paragraphs:
            document.add_paragraph(paragraph, "Passage")
        for row in passage.rows:
            line = document.add_paragraph(style=f"Options in {row.columns}")
            line.add_run(row.number).bold = True
            line.add_run("\t" + _in_columns(row.options, row.columns))


def _add_key(document: Any, key: printing.KeySheet, *, starts_page: bool) -> None:
    document.add_heading(key.heading).paragraph_format.page_break_before = starts_page
    document.add_paragraph(key.titles, "Instruction")
    document.add_paragraph(style="Key").add_run(_in_columns(key.ranges, 4)).bold = True
    document.add_paragraph("\n".join(key.answers), "Key")


def _in_columns(cells: list[str], columns: int) -> str:
    return "\n".join("\t".join(cells[n : n + columns]) for n in range(0, len(cells), columns))
