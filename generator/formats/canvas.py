"""QTI 1.2 as Canvas reads it: a quiz with a multiple-dropdowns question for each passage."""

from collections.abc import Sequence
from itertools import count

from lxml.etree import _Element as Element

from generator.drafts import Draft
from generator.formats.layout import Layout, Question, fingerprint, lay_out
from generator.formats.packaging import elements, package, xml_bytes

tag = elements("http://www.imsglobal.org/xsd/ims_qtiasiv1p2")


def write(drafts: Sequence[Draft]) -> bytes:
    name = f"cloze{fingerprint(drafts)[:12]}"
    layouts = [lay_out(draft) for draft in drafts]
    items = (_item(f"{name}q{number}", layout) for number, layout in enumerate(layouts, 1))
    title = layouts[0].title if len(layouts) == 1 else "Cloze tests"
    quiz = tag.assessment(tag.section(*items, ident="root_section"), ident=name, title=title)
    return package(f"{name}package", "imsqti_xmlv1p2", {name: xml_bytes(tag.questestinterop(quiz))})


def _item(ident: str, layout: Layout) -> Element:
    text = "".join(layout.render(str, lambda slot: ""))
    # Canvas turns "[gap1]" into a dropdown wherever it stands, so the passage must not hold it.
    prefix = next(name for n in count() if f"[{(name := 'gap' + 'x' * n)}" not in text)
    stem = layout.html(lambda question: f"[{prefix}{question.number}]")
    fields = {
        "question_type": "multiple_dropdowns_question",
        "points_possible": str(len(layout.questions)),
    }
    metadata = (
        tag.qtimetadatafield(tag.fieldlabel(label), tag.fieldentry(entry))
        for label, entry in fields.items()
    )
    score = tag.decvar(maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    share = 100 / len(layout.questions)
    return tag.item(
        tag.itemmetadata(tag.qtimetadata(*metadata)),
        tag.presentation(
            _material(stem, "text/html"), *(_dropdown(prefix, q) for q in layout.questions)
        ),
        tag.resprocessing(
            tag.outcomes(score), *(_scoring(prefix, q, share) for q in layout.questions)
        ),
        ident=ident,
        title=layout.title,
    )


def _dropdown(prefix: str, question: Question) -> Element:
    name = f"{prefix}{question.number}"
    labels = (
        tag.response_label(_material(text), ident=_choice(question, index))
        for index, text in enumerate(question.options)
    )
    return tag.response_lid(_material(name), tag.render_choice(*labels), ident=f"response_{name}")


def _scoring(prefix: str, question: Question, share: float) -> Element:
    response = f"response_{prefix}{question.number}"
    return tag.respcondition(
        tag.conditionvar(tag.varequal(_choice(question, question.key), respident=response)),
        tag.setvar(f"{share:.2f}", varname="SCORE", action="Add"),  # "Set" loses the key
        {"continue": "Yes"},
    )


def _material(text: str, kind: str = "text/plain") -> Element:
    return tag.material(tag.mattext(text, texttype=kind))


def _choice(question: Question, index: int) -> str:
    """Canvas keeps one table of choices for all the blanks."""
    return str(1000 + 10 * question.number + index)
