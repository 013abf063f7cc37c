"""Measuring the proposals on a site's own links."""
