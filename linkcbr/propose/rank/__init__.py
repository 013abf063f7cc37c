"""Step 3: from a candidate's features to its probability."""
