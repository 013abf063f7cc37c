site_name: The Stargazing Handbook
site_url: https://example.org/stargazing/

nav:
  - Home: index.md
  - Getting started:
      - start/first-night.md
      - start/dark-adaptation.md
      - start/light-pollution.md
  - The sky:
      - sky/magnitudes.md
      - sky/star-hopping.md
      - sky/moon.md
      - sky/planets.md
      - sky/deep-sky.md
  - Equipment:
      - equipment/binoculars.md
      - equipment/telescopes.md

markdown_extensions:
  - admonition
  - toc:
      permalink: true

theme:
  name: mkdocs

plugins: [search, linkcbr]
