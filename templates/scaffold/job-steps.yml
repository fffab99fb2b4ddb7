{% macro prepare(has_pages=true) %}
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
{% if has_pages %}
      - id: pages
        uses: actions/configure-pages@v6
{% endif %}
      - name: Install wheelog
        run: |
          python -m pip install << install >>
{%- endmacro %}
{% macro restore_cache(prefix) %}
      # A saved cache cannot change, so each run restores the newest and saves its own.
      - id: cache
        uses: actions/cache/restore@v6
        with:
          path: .cache/wheelog
          key: << prefix >>${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: << prefix >>
{%- endmacro %}
{% macro save_cache() %}
      # Also after a failure, so that the next run goes on from here.
      - name: Keep the cache within what Actions allows
        if: always() && steps.cache.outcome == 'success'
        run: wheelog cache prune --cache-dir .cache/wheelog --max-size << cache_size >>
      - if: always() && steps.cache.outcome == 'success'
        uses: actions/cache/save@v6
        with:
          path: .cache/wheelog
          key: ${{ steps.cache.outputs.cache-primary-key }}
{%- endmacro %}
