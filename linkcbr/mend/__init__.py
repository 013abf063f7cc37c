"""Where a broken or empty link should lead."""
