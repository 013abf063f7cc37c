"""`linkcbr lsp`: the Language Server Protocol, with one module for each feature. The logic is in `authoring`."""
