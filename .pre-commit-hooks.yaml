# Both hooks read the whole site, so they take no file names. Give the site's folder with `args`, if it needs one.
- id: linkcbr-suggest
  name: missing links
  description: Lists the links that the changed lines lack. It never stops a commit.
  entry: linkcbr suggest --changed-since HEAD
  language: python
  files: (?i)\.(md|markdown|mdx|rst|html?)$
  pass_filenames: false
  verbose: true
- id: linkcbr-check
  name: broken links
  description: Stops a commit while a link inside the site is broken.
  entry: linkcbr check
  language: python
  always_run: true  # deleting a file breaks links too, and pre-commit does not count that as a change
  pass_filenames: false
