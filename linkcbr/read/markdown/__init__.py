"""Reading Markdown as its generator would publish it, without running the generator."""
