"""Language models for cloze tests: plain data in, plain data out, and no Django."""
