"""What is kept between runs: decisions, which are precious, and caches, which are not."""
