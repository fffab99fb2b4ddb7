site_name: wheelog
site_description: What really changed between the releases of a Python package
site_url: !ENV SITE_URL
strict: true
exclude_docs: /assets/**/*.map  # the theme's source maps take 1.2 MB

theme:
  name: material
  custom_dir: templates/theme
  font: false
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: black
      toggle: { icon: material/brightness-2, name: Switch to dark mode }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: black
      toggle: { icon: material/brightness-7, name: Switch to light mode }

markdown_extensions:
  - wheelog
  - pymdownx.superfences

nav:
  - Start: index.md
  - flyte's changelog: changelog/index.md
  - The site:
      - pages.md
      - search.md
      - compare.md
      - definitions.md
  - What it says:
      - summaries.md
      - notes.md
      - api.md
      - findings.md
      - releases.md
  - Running it:
      - commands.md
      - review.md
      - outdated.md
      - python.md
      - publishing.md
      - settings.md
      - templates.md
      - cache.md
  - The project:
      - performance.md
      - design.md
not_in_nav: /changelog/*/**

extra:
  generator: false
  wheelog:
    packages:
      - name: flyte
        pairs: [0.2.0b26...0.2.0b28, 2.0.0b25...2.0.0b28]
