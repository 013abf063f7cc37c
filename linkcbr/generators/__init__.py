"""What each site generator makes of a project: its pages, their addresses and ids, its menu, and its links."""
