"""Sphinx, with pages in reStructuredText and MyST."""
