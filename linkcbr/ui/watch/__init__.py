"""`linkcbr watch`: what each save changed."""
