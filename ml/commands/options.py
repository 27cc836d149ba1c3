"""The options that several commands share."""

import argparse
import math
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from ml.errors import InputError
from ml.interface import DEFAULT_PROFILE, PROFILES

if TYPE_CHECKING:
    from ml.engine import ModelEngine

_CDGP_OPTIONS = ("checkpoint", "naive", "k", "weights", "no_selector", "vectors")


def add_profile(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", choices=PROFILES, default=DEFAULT_PROFILE)
    parser.add_argument("--json", action="store_true", help="write JSON Lines")


def add_cdgp_switches(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for --profile cdgp")
    group.add_argument("--checkpoint", help="the generator: a hub name or a folder")
    group.add_argument("--naive", action="store_true", help="do not show it the key")
    group.add_argument("--k", type=positive, help="candidates for the selector (10)")
    group.add_argument("--weights", type=_weights, help="of the features (0.6,0.15,0.15,0.1)")
    group.add_argument("--no-selector", action="store_true", help="keep the generator's order")
    group.add_argument("--vectors", help="a fastText .bin file for the selector")


def add_folders(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the data sets")
    parser.add_argument(
        "--work",
        type=Path,
        default=user_cache_path("cloze-studio", False) / "work",
        help="checkpoints and model results, from which a stopped run goes on",
    )


def engine_from(arguments: argparse.Namespace) -> "ModelEngine":
    """Imports torch, which takes seconds: call it once the input is known to be good."""
    given = {name: value for name in _CDGP_OPTIONS if (value := getattr(arguments, name, None))}
    if given and arguments.profile != "cdgp":
        raise InputError(f"--{next(iter(given)).replace('_', '-')} needs --profile cdgp.")
    if "naive" in given and "checkpoint" not in given:
        raise InputError("--naive needs --checkpoint: the shipped generator is answer-relating.")
    from ml.cdgp.method import Settings
    from ml.engine import ModelEngine
    from ml.models import shared_models

    settings = Settings(
        answer_relating=not given.pop("naive", False),
        use_selector=not given.pop("no_selector", False),
        **given,
    )
    return ModelEngine(arguments.profile, shared_models(), settings)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _weights(text: str) -> tuple[float, ...]:
    try:
        weights = tuple(float(part) for part in text.split(","))
    except ValueError:
        weights = ()
    if len(weights) != 4 or not all(map(math.isfinite, weights)):
        raise argparse.ArgumentTypeError("give four numbers with commas between")
    return weights
