"""Where each model comes from. Importing this loads none."""

import hashlib
import os
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

GENERATOR = "google-bert/bert-base-uncased"
READER = "FacebookAI/roberta-large"
INFILLER = "facebook/bart-base"
# Pinned, because the shipped weights were fitted to these exact revisions.
REVISIONS = {
    GENERATOR: "86b5e0934494bd15c9632b12f734a8a67f723594",
    READER: "722cf37b1afa9454edce342e7895e588b6ff1d59",
    INFILLER: "aadd2ab0ae0c8268c7c9693540e9904811f36177",
}
WEIGHTS = Path(os.environ.get("CLOZE_WEIGHTS_DIR") or Path(__file__).with_name("weights"))
# Raise this when a change to the code alters candidates or verdicts.
METHOD_VERSION = 1


def tagger_folder() -> Path:
    cache_folder = Path(os.environ.get("CLOZE_CACHE_DIR") or user_cache_path("cloze-studio", False))
    return cache_folder / "en_core_web_sm-3.8.0"


@cache
def model_version(profile: str) -> str:
    """Changes whenever results may: stored with options, and part of the key of a verdict."""
    digest = hashlib.sha256(repr(REVISIONS).encode())
    for path in sorted(WEIGHTS.rglob("*.json")):
        digest.update(path.read_bytes())
    return f"{profile}-{METHOD_VERSION}-{digest.hexdigest()[:8]}"
