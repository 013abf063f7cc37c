"""From pages to ranked, placed and explained proposals."""
