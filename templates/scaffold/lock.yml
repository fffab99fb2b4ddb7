{% from "job-steps.yml" import prepare, restore_cache, save_cache with context %}
name: Site of the lock file

on:
  push:
    branches: [main, master]
    paths: << paths|yaml >>
  schedule:
    - cron: "<< minute >> 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: wheelog-lock
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
{% if not other_site %}
    permissions:
      contents: read
      pages: read
    outputs:
      publish: ${{ steps.check.outputs.publish }}
{% endif %}
    steps:
<< prepare(not other_site) >>
<< restore_cache("wheelog-lock_") >>
      - name: Build the site
        run: wheelog build -f << settings_file >> --out wheelog-site<< "" if other_site or "site_url" in settings else ' --site-url "$SITE_URL"' >>
        env:
{% if not other_site %}
          SITE_URL: ${{ steps.pages.outputs.base_url }}
{% endif %}
          WHEELOG_CACHE_DIR: .cache/wheelog
{% if "index_url" in settings %}
          WHEELOG_INDEX_USERNAME: ${{ secrets.WHEELOG_INDEX_USERNAME }}
          WHEELOG_INDEX_PASSWORD: ${{ secrets.WHEELOG_INDEX_PASSWORD }}
{% endif %}
{% if has_private %}
          PIP_EXTRA_INDEX_URL: ${{ secrets.WHEELOG_EXTRA_INDEX_URL }}
{% endif %}
<< save_cache() >>
      # A package that fails turns this run red, and is a labelled row of a site that is still built.
{% set built = "!cancelled() && hashFiles('wheelog-site/outdated.json') != ''" %}
{% if not other_site %}
      - id: check
        name: Make sure that no other site would be replaced
        if: ${{ << built >> }}
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          OWNS_PAGES: ${{ vars.WHEELOG_OWNS_PAGES }}
        run: |
          home=$(curl --silent --location --retry 3 --output /dev/null --write-out '%{http_code}' "$SITE_URL/" || true)
          report=$(curl --silent --location --retry 3 "$SITE_URL/outdated.json" || true)
          if [[ "$OWNS_PAGES" == true || "$home" == 404 || "$report" == *'"left_out"'* ]]; then
            echo "publish=true" << ">>" >> "$GITHUB_OUTPUT"
          else
            echo "::warning::$SITE_URL may hold another site, so this one is only an artifact. To publish it there, set the repository variable WHEELOG_OWNS_PAGES to true."
          fi
      - if: ${{ !cancelled() && steps.check.outputs.publish == 'true' }}
        uses: actions/upload-pages-artifact@v5
        with:
          path: wheelog-site
{% endif %}
      - if: ${{ << built >><< "" if other_site else " && steps.check.outputs.publish != 'true'" >> }}
        uses: actions/upload-artifact@v7
        with:
          name: lock-site
          path: wheelog-site
          retention-days: 3
{% if not other_site %}

  deploy:
    needs: build
    if: ${{ !cancelled() && needs.build.outputs.publish == 'true' }}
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
{% endif %}
