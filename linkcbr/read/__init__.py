"""From folders, projects, URLs and documents in memory to a `Site` of `Page`s."""
