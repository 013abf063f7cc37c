site_name: linkcbr
site_description: Finds the links that a website or its documentation is missing, and writes them.

nav:
  - index.md
  - tutorial.md
  - Using it:
      - commands.md
      - apply.md
      - mend.md
      - check.md
      - decisions.md
      - triage.md
      - settings.md
  - While you write:
      - editor.md
      - watch.md
      - mkdocs.md
  - With a team:
      - ci.md
      - audit.md
      - review.md
  - What it reads:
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
  - python.md
  - How it works:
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
