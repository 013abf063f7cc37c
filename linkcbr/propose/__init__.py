"""From pages to ranked, placed and explained proposals.

`SiteIndex` learns a site (index/) and finds a page's candidates (candidates/). `Proposer` has them scored (rank/),
and gives the likely ones their words, section and reasons (present/). `Engine` keeps a proposer for each edition.
"""
