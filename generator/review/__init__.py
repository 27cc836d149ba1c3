"""The review list: what is wrong or doubtful about a passage's questions."""

from generator.review.findings import Finding, review_list

__all__ = ["Finding", "review_list"]
