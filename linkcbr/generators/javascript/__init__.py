"""Configurations in JavaScript or TypeScript, read for their literals and never run."""
