"""Finds the links that a website or its documentation is missing, and writes them."""

__version__ = "0.1.0"
