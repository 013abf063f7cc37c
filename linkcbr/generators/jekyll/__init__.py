"""Jekyll, also as GitHub Pages runs it."""
