"""The MkDocs plugin of linkcbr."""
