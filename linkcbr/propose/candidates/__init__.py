"""Step 2: the targets that a page might link to, and the features of each."""
