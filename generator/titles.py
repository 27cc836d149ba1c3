"""A passage's title as students may see it."""

import re

from generator.drafts import Draft


def title_without_keys(draft: Draft) -> str:
    """A passage that was given no title is named by its first words, and a key may be one."""
    words = draft.title.removesuffix("…").split()
    opening = re.match(r"\s*" + r"\s+".join(map(re.escape, words)), draft.text)
    end = opening.end() if opening else 0
    spans = sorted(span for blank in draft.blanks for span in blank.spans if span[0] < end)
    if not spans:
        return draft.title
    last = max(end, spans[-1][1])
    title = draft.cloze.replaced(dict.fromkeys(spans, "___"), (0, last))
    return " ".join(title.split()) + ("…" if draft.title.endswith("…") else "")
