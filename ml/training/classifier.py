"""Trains the BART classifier on CLOTH sentences and on questions made from open text."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import save_file
from transformers import AutoModel

from ml.cdgp.stems import stem_of
from ml.datasets import LabelledPassage
from ml.hardware import device
from ml.network import load_pretrained, padded
from ml.solver.classifier import HEAD_FILE, SentenceClassifier, encode_sentence
from ml.solver.items import filled, items_of
from ml.sources import INFILLER
from ml.storage import write_json
from ml.training.stages import length_sorted_batches, save_adapter, train_in_stages

REACH = 7  # words on each side of a CLOTH blank


@dataclass(frozen=True)
class Recipe:
    backbone: str = INFILLER
    rank: int = 8
    pairs: int = 2_800
    batch_size: int = 8
    learning_rate: float = 6e-4
    seed: int = 0


def train_classifier(
    cloth: Sequence[LabelledPassage],
    made_up: Sequence[LabelledPassage],
    recipe: Recipe,
    *,
    output: Path,
    checkpoint: Path,
    max_minutes: float | None = None,
) -> bool:
    """Write the model as trained so far to ``output``; true once the whole recipe has run."""
    torch.manual_seed(recipe.seed)
    bart, tokenizer = load_pretrained(recipe.backbone, AutoModel)
    # The decoder alone is adapted, so no gradient passes through the encoder.
    layers = r"decoder\.layers\..*\.(q_proj|v_proj|out_proj|fc1|fc2)"
    config = LoraConfig(r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules=layers)
    model = SentenceClassifier(get_peft_model(bart, config)).to(device()).eval()
    pairs = [
        (encode_sentence(tokenizer, right), encode_sentence(tokenizer, wrong))
        for right, wrong in _sentence_pairs(cloth, made_up, recipe)
    ]
    batches = length_sorted_batches(
        pairs, recipe.batch_size, lambda p: len(p[0]), random.Random(recipe.seed)
    )

    def loss_at(step: int) -> torch.Tensor:
        rows = [ids for pair in batches[step] for ids in pair]
        logits = model(**padded(rows, tokenizer, device())).float()
        labels = torch.tensor([1, 0] * len(batches[step]), device=device())
        odds = (logits[:, 1] - logits[:, 0]).view(-1, 2)
        # The paper's loss, plus the same within each pair, which learns from far fewer rows.
        within = torch.nn.functional.softplus(odds[:, 1] - odds[:, 0]).mean()
        return torch.nn.functional.cross_entropy(logits, labels) + within

    done = train_in_stages(
        model,
        loss_at,
        steps=len(batches),
        learning_rate=recipe.learning_rate,
        recipe=asdict(recipe),
        checkpoint=checkpoint,
        max_minutes=max_minutes,
    )
    save_adapter(model.bart, output, recipe.backbone)
    save_file(model.head.half().state_dict(), output / HEAD_FILE)
    write_json(
        output / "recipe.json", {**asdict(recipe), "steps_done": done, "steps": len(batches)}
    )
    return done == len(batches)


def _sentence_pairs(
    cloth: Sequence[LabelledPassage], made_up: Sequence[LabelledPassage], recipe: Recipe
) -> list[tuple[str, str]]:
    chance = random.Random(recipe.seed)
    pairs = []
    for question in chance.sample(made_up, min(len(made_up), recipe.pairs // 2)):
        [item] = items_of(question.cloze)
        options = (question.cloze.key(0), chance.choice(question.distractors[0]))
        right, wrong = (filled(item.pieces, item.parts(option)) for option in options)
        pairs.append((right, wrong))
    for passage in chance.choices(cloth, k=recipe.pairs - len(pairs)):
        index = chance.randrange(len(passage.distractors))
        stem = stem_of(passage.cloze.text, passage.cloze.gaps[index].spans[0], REACH)
        pairs.append(
            (stem.filled(stem.key), stem.filled(chance.choice(passage.distractors[index])))
        )
    return chance.sample(pairs, len(pairs))
