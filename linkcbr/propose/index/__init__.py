"""Step 1: what is learnt of a site: its link graph, its topics, and the names of its pages."""
