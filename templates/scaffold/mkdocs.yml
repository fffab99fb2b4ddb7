site_name: << name|yaml >>
{% if standalone %}
docs_dir: << docs_dir|yaml >>
strict: true
# A package may be called "templates".
exclude_docs: |
  !/templates/
  /assets/**/*.map
  /assets/javascripts/lunr/
{% else %}
# The workflow sets SITE_URL. For `mkdocs gh-deploy`, write the site's address here.
site_url: << settings.pop("site_url")|yaml if "site_url" in settings else "!ENV SITE_URL" >>
exclude_docs: /assets/**/*.map  # the theme's source maps take 1.2 MB
{% endif %}

theme:
  name: material
  custom_dir: overrides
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

plugins: []  # the changelog has its own search
markdown_extensions: [wheelog]

nav:
{% if standalone %}
  - Changelog: index.md
not_in_nav: "*"

extra:
  generator: false
  wheelog_root: "."
{% else %}
  - Home: index.md
  - Changelog: << changelog_dir >>/index.md
not_in_nav: /<< changelog_dir >>/*/**

extra:
  generator: false
{% include "settings.yml" %}
{% endif %}
