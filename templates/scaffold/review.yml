name: Review dependency upgrades

on:
  pull_request:
    paths:
      - "**/uv.lock"
      - "**/poetry.lock"
      - "**/pdm.lock"
      - "**/Pipfile.lock"
      - "**/pylock.toml"
      - "**/pylock.*.toml"
      - "**/*requirements*.txt"
      - "**/requirements*.lock"
      - "**/requirements/*.txt"
      - "**/*constraints*.txt"

# Summaries, annotations and artifacts need no more, so this also runs for forks and for Dependabot.
permissions:
  contents: read

concurrency:
  group: review-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # The checkout is a merge, whose first parent is the pull request's base.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - id: install
        name: Install wheelog
        run: |
          python -m pip install << install >>
{% macro environment() %}
{% if index_url %}
        env:
          INDEX_URL: << index_url|yaml >>
          WHEELOG_INDEX_USERNAME: ${{ secrets.WHEELOG_INDEX_USERNAME }}
          WHEELOG_INDEX_PASSWORD: ${{ secrets.WHEELOG_INDEX_PASSWORD }}
{% endif %}
{% endmacro %}
{% set review = "wheelog review --base HEAD^1" ~ (' --index-url "$INDEX_URL"' if index_url else "") %}
      - name: Write the summary and the site
<< environment() >>        run: |
          << review >> --format markdown --max-chars 250000 \
            --out "$RUNNER_TEMP/review" << ">>" >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: dependency-review
          path: ${{ runner.temp }}/review
          retention-days: 14
      - name: Annotate, and fail on what breaks
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
<< environment() >>        run: |
          << review >> --format github --fail-on breaking
