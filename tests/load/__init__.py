"""A whole exam under load, with Locust: python -m tests.load laptop, or school."""
