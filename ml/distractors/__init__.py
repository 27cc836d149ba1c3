"""Our own distractors: pool candidates, rank them, drop those that fit, choose a set."""
