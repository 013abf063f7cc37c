"""Starlight, the theme for documentation of Astro."""
