"""A cloze paper as printed: a passage with numbered blanks, option rows and a key."""
