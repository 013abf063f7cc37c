"""The constructs of Markdown's dialects, one rule each. A generator lists those that it has."""
