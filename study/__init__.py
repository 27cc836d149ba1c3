"""The blind study that compares human and generated distractors."""
