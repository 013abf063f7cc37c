"""Step 4: the words, the section and the reasons that an author is shown."""
