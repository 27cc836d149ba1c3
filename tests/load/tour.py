"""A teacher's tour of the pages and files that ask most of a web process."""

import re

from generator.formats.writing import FORMATS
from tests.site import sample
from tests.site.clients import Teacher

PAGES = [
    *("/", "/passages/1/", "/solve/", "/exams/1/", "/exams/1/projector/", "/exams/1/results/"),
    *("/studies/1/", "/studies/1/results/?simulated", "/studies/1/results/items/?simulated"),
    "/studies/1/results/download/?simulated",
]


def tour(site):
    """Of a site that holds the sample. Yields a name after each step."""
    teacher = Teacher(site.url).log_in(sample.TEACHER)
    for path in PAGES:
        teacher.get(path).raise_for_status()
        yield path
    for path in re.findall(r'href="([^"]+\.(?:csv|xlsx))"', teacher.get("/exams/1/").text):
        teacher.get(path).raise_for_status()
        yield path
    for name, kind in FORMATS.items():
        exported = teacher.get(f"/passages/1/export/?format={name}")
        exported.raise_for_status()
        upload = {"uploads": (f"passage{kind.suffix}", exported.content)}
        teacher.post("/import/", files=upload).raise_for_status()
        yield f"export and import of {name}"
