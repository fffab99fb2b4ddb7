{% from "job-steps.yml" import prepare, restore_cache, save_cache with context %}
{% macro environment(fetches) %}
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          WHEELOG_CACHE_DIR: .cache/wheelog
{%- if fetches and private %}

          WHEELOG_INDEX_USERNAME: ${{ secrets.WHEELOG_INDEX_USERNAME }}
          WHEELOG_INDEX_PASSWORD: ${{ secrets.WHEELOG_INDEX_PASSWORD }}
{%- endif %}
{%- endmacro %}
name: Pages

on:
  push:
    branches: [main, master]
  schedule:
    - cron: "<< minute >> 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
{% if matrix %}
  generate:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    strategy:
      fail-fast: false
      max-parallel: 8
      matrix:
        # Keep this list in step with the packages in mkdocs.yml.
        package: << packages|yaml >>
    env:
      PACKAGE: ${{ matrix.package }}
    steps:
<< prepare() >>
<< restore_cache("wheelog_${{ matrix.package }}_") >>
      - name: Generate the package's folder
        # A tar file keeps the dot folders that an artifact would drop.
        run: |
          wheelog generate "$PACKAGE"
          tar -czf "$PACKAGE.tar.gz" -C << root >> "$PACKAGE"
<< environment(true) >>
<< save_cache() >>
      - uses: actions/upload-artifact@v7
        with:
          name: changelog-${{ matrix.package }}
          path: ${{ matrix.package }}.tar.gz
          retention-days: 1

{% endif %}
  build:
{% if matrix %}
    needs: generate
{% endif %}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
<< prepare() >>
{% if matrix %}
      - uses: actions/download-artifact@v7
        with:
          pattern: changelog-*
          path: packages
          merge-multiple: true
      - name: Merge the packages and build the site
        run: |
          mkdir -p << root >>
          for archive in packages/*.tar.gz; do tar -xzf "$archive" -C << root >>; done
          wheelog build --merge --out site
<< environment(false) >>
{% else %}
<< restore_cache("wheelog_") >>
      - name: Build the site
        run: wheelog build --out site
<< environment(true) >>
<< save_cache() >>
{% endif %}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
