# Copy this to .github/workflows/. Each week it records every case afresh, and opens a pull request
# with the new cassettes and the gate's summary. The job fails if the gate does.
#
# It needs the secret OPENAI_API_KEY, verity_mode and verity_model in your pytest configuration,
# and the repository setting "Allow GitHub Actions to create and approve pull requests".
# GitHub may not start your CI for a pull request that a workflow opened: close and reopen it.
name: Re-record cassettes

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: rerecord

jobs:
  rerecord:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install your project, with pytest-verity
        run: python -m pip install -r requirements.txt
      - name: Record
        run: pytest --verity --verity-rerecord --verity-markdown="$RUNNER_TEMP/summary.md" cases/
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - name: Open a pull request
        # After a red gate too: those are the recordings that someone must read.
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: rerecord-${{ github.run_id }}-${{ github.run_attempt }}
        run: |
          git add cassettes
          if git diff --cached --quiet; then exit 0; fi
          git switch --create "$BRANCH"
          git -c user.name='github-actions[bot]' \
              -c user.email='github-actions[bot]@users.noreply.github.com' \
              commit --message 'Re-record the cassettes'
          gh auth setup-git
          git push origin "$BRANCH"
          touch "$RUNNER_TEMP/summary.md"
          head -c 60000 "$RUNNER_TEMP/summary.md" |
            gh pr create --head "$BRANCH" --title 'Re-record the cassettes' --body-file -
