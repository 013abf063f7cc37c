site_name: linkcbr
site_description: Finds the links that a website or its documentation is missing, and writes them.

nav:
  - Start:
      - index.md
      - tutorial.md
  - Usage:
      - commands.md
      - apply.md
      - mend.md
      - check.md
      - decisions.md
      - triage.md
      - settings.md
      - python.md
  - Writing:
      - editor.md
      - watch.md
      - mkdocs.md
  - Teams:
      - ci.md
      - audit.md
      - review.md
  - Sources:
      - markdown.md
      - Generators:
          - generators/mkdocs.md
          - generators/sphinx.md
          - generators/hugo.md
          - generators/jekyll.md
          - generators/docusaurus.md
          - generators/vitepress.md
          - generators/starlight.md
          - generators/eleventy.md
          - generators/zola.md
          - generators/mdbook.md
          - generators/obsidian.md
          - generators/plain.md
      - html.md
      - crawling.md
  - Internals:
      - architecture.md
      - ranking.md
      - cases.md
      - infos.md
      - benchmarks.md

theme:
  name: mkdocs
  highlightjs: false  # it would be loaded from another site

markdown_extensions:
  - toc:
      permalink: true

plugins: [search, linkcbr]

validation:  # `--strict` fails on warnings only
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
