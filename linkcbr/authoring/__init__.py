"""Help with text that is being written now: in an editor, or on a branch. Nothing here knows a protocol."""
