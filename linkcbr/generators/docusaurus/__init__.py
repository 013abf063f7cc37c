"""Docusaurus, with its plugins for docs, blogs and pages."""
