"""MkDocs, ProperDocs and Zensical, with the plugins that change addresses and links."""
