"""Case-based link proposals, after Haffner et al. (2000)."""
