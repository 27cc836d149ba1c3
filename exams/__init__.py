"""Published exams, attempts, marks and item statistics."""
