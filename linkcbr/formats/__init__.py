"""The kinds of source file: how each is read, where its phrases and links stand, and how a link is written in it."""
