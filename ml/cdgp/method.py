"""The paper's method from end to end, with its switches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ml.cdgp.generator import Generator
from ml.cdgp.selector import PAPER_WEIGHTS, Distances, four_features, select
from ml.cloze import Cloze, Span
from ml.distractors.screen import screened
from ml.interface import MAX_CANDIDATES, Candidate, Generated, Request
from ml.language.forms import in_case_of
from ml.language.vocabulary import is_usable
from ml.text import for_models, starts_sentence

BATCH = 32  # blanks


@dataclass(frozen=True)
class Settings:
    checkpoint: str | None = None  # a hub name or folder; else a shipped generator
    answer_relating: bool = True  # for a checkpoint that does not record how it was trained
    k: int = 10
    weights: tuple[float, ...] = PAPER_WEIGHTS
    use_selector: bool = True
    vectors: str | None = None  # a fastText file; else the shipped one


@dataclass(frozen=True)
class Cdgp:
    generator_for: Callable[[str], Generator]
    vectors: Distances
    settings: Settings

    def generate(self, cloze: Cloze, requests: Sequence[Request]) -> Iterator[Generated]:
        """For one-word keys, the only ones that the paper handles."""
        text = for_models(cloze.text)
        generator = self.generator_for(text)
        for start in range(0, len(requests), BATCH):
            batch = requests[start : start + BATCH]
            spans = [cloze.gaps[request.gap].spans[0] for request in batch]
            proposals = generator.propose(text, spans)
            for request, span, proposed in zip(batch, spans, proposals, strict=True):
                yield Generated(request.gap, self._selected(text, span, proposed, request))

    def _selected(
        self, text: str, span: Span, proposed: dict[str, float], request: Request
    ) -> tuple[Candidate, ...]:
        key, opens = text[slice(*span)], starts_sentence(text[: span[0]])
        usable = (word for word in proposed if is_usable(word) and screened([word], key, request))
        confidences = {word: proposed[word] for word in islice(usable, self.settings.k)}
        weights = self.settings.weights if self.settings.use_selector else (1.0, 0.0, 0.0, 0.0)
        best = select(four_features(text, span, confidences, self.vectors), weights)
        return tuple(
            replace(candidate, text=in_case_of(key, candidate.text, opens_sentence=opens))
            for candidate in best[:MAX_CANDIDATES]
        )
