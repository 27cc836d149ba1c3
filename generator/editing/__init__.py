"""What a teacher can do to a passage. Every edit runs inside ``session.apply_edit``."""
