"""Background work: the database row is the truth, and the broker only rings."""
