"""From a proposal to its place in a source file, and to a checked change there."""
