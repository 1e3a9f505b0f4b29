# Copy this to .github/workflows/. It splits the cases over four jobs, then gates them as one run.
#
# pytest-split does the splitting: `--splits 4 --group 2` runs the second quarter of the cases.
# To change the number of jobs, edit the `shard` list and nothing else.
name: Gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install -r requirements.txt pytest-split
      - name: Run this job's share of the cases
        # A shard sees only part of the run, so the next job gives the verdict. That job gates
        # cases only: run your ordinary tests in a job of their own.
        continue-on-error: true
        run: >-
          pytest --verity cases/
          --splits ${{ strategy.job-total }} --group ${{ matrix.shard }}
          --verity-json=shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
          if-no-files-found: error

  # Make this job the required check. It fails if the shards left any case out.
  gate:
    needs: shard
    # GitHub counts a skipped job as a pass, so this one runs whatever became of the shards.
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install -r requirements.txt
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - run: verity merge shards/*.json --cases cases/ --html verity.html
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: verity-report
          path: verity.html
