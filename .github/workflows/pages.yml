name: Pages

on:
  push:
    branches: [main, master]
  schedule:
    - cron: "56 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - id: pages
        uses: actions/configure-pages@v6
      - name: Install wheelog
        run: |
          python -m pip install .
      # A saved cache cannot change, so each run restores the newest and saves its own.
      - uses: actions/cache@v6
        with:
          path: .cache/wheelog
          key: wheelog_${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: wheelog_
      - name: Build the site
        run: wheelog build --out site
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          WHEELOG_CACHE_DIR: .cache/wheelog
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
