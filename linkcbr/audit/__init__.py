"""What is wrong with the links that a site already has."""
