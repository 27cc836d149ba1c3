"""Makes distractors that the solver has found to be wrong."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ml.cloze import Cloze
from ml.distractors import phrases
from ml.distractors.linked import crossed_options, paired_options
from ml.distractors.screen import screened
from ml.distractors.sets import Rated, in_order
from ml.distractors.target import Target
from ml.distractors.words import WordRanker
from ml.interface import MAX_CANDIDATES, Candidate, Difficulty, Generated, Request
from ml.language.forms import in_case_of
from ml.solver.evidence import Choice
from ml.solver.items import Item, items_of
from ml.solver.solver import Solver

BATCH = 10  # blanks
RANKED_KEPT = 50
MOST_CHECKED = 12  # for one blank, after which a shortfall is reported
# How far short of being flagged, in log-odds, a distractor must stay. A runner-up, which
# the teacher reads before using, need only not be flagged.
SAFETY = {Difficulty.EASIER: 2.5, Difficulty.NORMAL: 1.0, Difficulty.HARDER: 1.2}
# The log-odds by which the solver must prefer the key to each distractor.
KEY_LEAD = {Difficulty.EASIER: 0.5, Difficulty.NORMAL: 0.5, Difficulty.HARDER: 1.0}


@dataclass
class _Search:
    """The candidates of one blank, on their way from unchecked to chosen or dropped."""

    request: Request
    item: Item
    key: str
    waiting: list[Rated]
    chosen: list[Rated]
    checked: int = 0
    is_lenient: bool = False

    @property
    def next_to_check(self) -> list[Rated]:
        wanted = self.request.count - len(self.chosen)
        hopeful = [one for one in self.waiting if self._is_clear(one.margin, one.lead)]
        return hopeful[: max(0, min(wanted, MOST_CHECKED - self.checked))]

    def record(self, one: Rated, margin: float, lead: float) -> None:
        """``lead`` is the solver's log-odds for the candidate over the key."""
        self.checked += 1
        place = self.waiting.index(one)
        if self._is_clear(margin, lead):
            self.chosen.append(self.waiting.pop(place))
        elif margin < 0:
            self.waiting[place] = replace(one, margin=margin, lead=lead)
        else:
            del self.waiting[place]

    def relax(self) -> None:
        """Where the context rules out too little, the least likely of the unflagged must do."""
        if len(self.chosen) < self.request.count:
            self.waiting.sort(key=lambda one: one.fit)
            self.is_lenient, self.checked = True, MOST_CHECKED // 2

    def _is_clear(self, margin: float, lead: float) -> bool:
        if self.is_lenient:
            return margin < 0
        difficulty = self.request.difficulty
        return margin < -SAFETY[difficulty] and lead < -KEY_LEAD[difficulty]


class DistractorMaker:
    def __init__(self, ranker: WordRanker, solver: Solver) -> None:
        self.ranker = ranker
        self.solver = solver

    def generate(self, cloze: Cloze, requests: Sequence[Request]) -> Iterator[Generated]:
        items = items_of(cloze)
        for start in range(0, len(requests), BATCH):
            batch = requests[start : start + BATCH]
            targets = [targets_of(cloze, items, request.gap) for request in batch]
            self.ranker.read_ahead([t for group in targets for t in group if is_plain_word(t)])
            searches = [
                _Search(request, items[request.gap], cloze.key(request.gap), [], [])
                for request in batch
            ]
            for search, group in zip(searches, targets, strict=True):
                search.waiting = self._candidates(group, search)
            self._check(searches)
            for search in searches:
                search.relax()
            self._check(searches)
            yield from map(_result, searches)

    def _candidates(self, targets: Sequence[Target], search: _Search) -> list[Rated]:
        if len(targets) == 1:
            return self._for_one_blank(targets[0], search.request)
        keys = [target.written for target in targets]
        options = [in_case_of(keys[0], option) for option in paired_options(keys)]
        alone = replace(search.request, count=2, keep=(), avoid=())
        parts = [
            _Search(alone, t.item, t.written, self._for_one_blank(t, alone), []) for t in targets
        ]
        self._check(parts)
        wrong = [[one.text for one in part.chosen if ";" not in one.text] for part in parts]
        return _as_ranked(
            screened([*options, *crossed_options(keys, wrong)], search.key, search.request)
        )

    def _for_one_blank(self, target: Target, request: Request) -> list[Rated]:
        if not target.words:
            return []
        if is_plain_word(target):
            rated = self._wrong_words(target, request)
        else:
            rated = _as_ranked(self._other_options(target))
            if request.difficulty != Difficulty.NORMAL:
                rated = self._by_difficulty(target, rated[:MOST_CHECKED], request.difficulty)
        shown = {target.in_key_case(one.text): one for one in reversed(rated)}
        texts = (target.in_key_case(one.text) for one in rated)
        allowed = screened(filter(target.suits_article, texts), target.written, request)
        return [replace(shown[text], text=text) for text in allowed]

    def _wrong_words(self, target: Target, request: Request) -> list[Rated]:
        """Ranked words, less those that plainly fit."""
        scores = self.ranker.rank(target)
        words = screened(scores, target.key, request)[:RANKED_KEPT]
        choice = Choice(target.item, (target.key, *words))
        rows = [self.solver.evidence.glance(target.item, option) for option in choice.options]
        margins = self.solver.margins_at_a_glance(choice, rows)
        if len(words) > 1 and rows[0]["is_split"]:
            # The reader underrates a key of several tokens, so that everything may seem to fit.
            # The least likely few then go on to the full check.
            last_resort = sorted(margins[1:])[: MOST_CHECKED // 2][-1]
            margins = margins - max(0.0, last_resort + 0.01)
        rated = [
            Rated(word, scores[word], row["reader_mean"], margin)
            for word, row, margin in zip(words, rows[1:], margins[1:], strict=True)
            if margin < 0
        ]
        return in_order(target, rated, request.difficulty)

    def _other_options(self, target: Target) -> list[str]:
        if any(character.isdigit() for character in target.key):
            return phrases.number_candidates(target.key)
        if target.is_name and all(word.is_name for word in target.words):
            return phrases.name_candidates(target, self.solver.evidence.models.reader)
        return phrases.phrase_candidates(target, self._safe_words)

    def _safe_words(self, target: Target) -> list[str]:
        rated = self._wrong_words(target, Request(0))
        return [one.text for one in rated if one.margin < -SAFETY[Difficulty.NORMAL]]

    def _by_difficulty(
        self, target: Target, rated: list[Rated], difficulty: Difficulty
    ) -> list[Rated]:
        evidence = self.solver.evidence
        sentence = evidence.sentence(target.item)
        fits = evidence.models.infiller.scores(
            [(sentence, target.item.parts(r.text)) for r in rated]
        )
        order = sorted(range(len(rated)), key=fits.__getitem__)
        return _as_ranked([rated[n].text for n in order[:: -1 if difficulty == "harder" else 1]])

    def _check(self, searches: Sequence[_Search]) -> None:
        """Tries the best candidates of all blanks together, until each has enough wrong ones."""
        while open_searches := [search for search in searches if search.next_to_check]:
            choices = [
                Choice(search.item, (search.key, *(one.text for one in search.next_to_check)))
                for search in open_searches
            ]
            gathered = self.solver.evidence.gather(choices)
            for search, choice, rows in zip(open_searches, choices, gathered, strict=True):
                tried = search.next_to_check
                margins = self.solver.margins(choice, 0, rows)
                odds = self.solver.calibration.answers[choice.kind](rows)
                for number, one in enumerate(tried, 1):
                    search.record(one, margins[number], odds[number] - odds[0])


def targets_of(cloze: Cloze, items: Sequence[Item], gap: int) -> list[Target]:
    item = items[gap]
    return [
        Target(cloze.text, span, Item(item.pieces, (hole,)))
        for span, hole in zip(cloze.gaps[gap].spans, item.holes, strict=True)
    ]


def is_plain_word(target: Target) -> bool:
    return bool(target.words) and target.key.replace("-", "").isalpha() and not target.is_name


def _as_ranked(options: Sequence[str]) -> list[Rated]:
    return [Rated(option, -math.log(rank)) for rank, option in enumerate(options, 1)]


def _result(search: _Search) -> Generated:
    # Runners-up are unchecked, so none may slip into the place of a missing distractor.
    is_complete = len(search.chosen) == search.request.count
    best = [*search.chosen, *(search.waiting if is_complete else [])][:MAX_CANDIDATES]
    top = max((one.score for one in best), default=0.0)
    candidates = (Candidate(one.text, math.exp(one.score - top)) for one in best)
    return Generated(search.request.gap, tuple(candidates))
