"""A passage with blanks: the plain data that the models take."""

from collections.abc import Mapping
from dataclasses import dataclass

PART_SEPARATOR = "; "
NO_WORD = "/"

Span = tuple[int, int]


@dataclass(frozen=True)
class Gap:
    """One question: a span of the text in code points, or several for linked blanks."""

    spans: tuple[Span, ...]


@dataclass(frozen=True)
class Cloze:
    """A whole text, keys in place, and where its blanks are."""

    text: str
    gaps: tuple[Gap, ...]

    def key(self, index: int) -> str:
        return PART_SEPARATOR.join(self.text[start:end] for start, end in self.gaps[index].spans)

    def replaced(self, replacements: Mapping[Span, str], within: Span | None = None) -> str:
        """The text, or the stretch ``within``, with some spans written over."""
        position, stop = within or (0, len(self.text))
        pieces = []
        for (start, end), replacement in sorted(replacements.items()):
            if position <= start and end <= stop:
                pieces += [self.text[position:start], replacement]
                position = end
        return "".join([*pieces, self.text[position:stop]])


def option_parts(option: str, count: int) -> list[str]:
    """An option's text for each of ``count`` blanks; "/" becomes the empty string."""
    parts = [option] if count == 1 else option.split(";")
    return ["" if part.strip() == NO_WORD else part.strip() for part in parts]
