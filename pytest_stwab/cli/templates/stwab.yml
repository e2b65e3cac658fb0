# Tests the agent on each pull request, and keeps each run of the main branch as the next baseline.
#
# The step "Test the agent" sets the trials and thresholds. Keys in pytest's configuration (stwab_trials,
# stwab_min_cup, stwab_max_risk) outrank those, and are read from the base branch.
# If a pull request changes tasks or policies on purpose, give it the label stwab-accept-changes and run it again.
# A pull request can edit this file too: protect it with CODEOWNERS.
name: stwab

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:
  # GitHub deletes a baseline after 90 days, or sooner if the repository says so.
  schedule:
    - cron: "17 3 1 * *"

permissions:
  actions: read
  contents: read
  pull-requests: read

env:
  AGENT: agent:Agent

defaults:
  run:
    shell: bash

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    # One job at a time, across all branches, so that two never share the staging site.
    # Remove this if all your suites use embedded applications.
    concurrency:
      group: stwab-staging-site
      # Without this, a new job cancels the one that is waiting, which may be the next baseline.
      queue: max
    steps:
      - uses: actions/checkout@v7
        with:
          # A pull request is checked out as a merge whose first parent is the base branch.
          fetch-depth: 2
          persist-credentials: false

      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"

      # List pytest-stwab, by its git URL, in requirements.txt or among the project's dependencies.
      - name: Install
        run: |
          if [ -f requirements.txt ]; then pip install -r requirements.txt; else pip install .; fi
          playwright install --with-deps chromium

      - name: Take the thresholds from the base branch
        if: github.event_name == 'pull_request'
        run: |
          git rev-parse --verify 'HEAD^1'
          for file in pytest.toml .pytest.toml pytest.ini .pytest.ini pyproject.toml tox.ini setup.cfg; do
            rm -f "$file"
            if git cat-file -e "HEAD^1:$file" 2>/dev/null; then git show "HEAD^1:$file" > "$file"; fi
          done

      - name: Take the baseline from the base branch
        if: github.event_name == 'pull_request'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          BASE: ${{ github.base_ref }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          gh pr view "$NUMBER" --json labels --jq '.labels[].name' > "$RUNNER_TEMP/labels"
          # A fork can name its branch main, so the repository is checked too.
          run=$(gh api --paginate "repos/$GH_REPO/actions/artifacts?name=stwab-baseline&per_page=100" | jq -rs '
            [.[].artifacts[] | select(.expired | not)
              | select(.workflow_run | .head_branch == env.BASE and .head_repository_id == .repository_id)]
            | max_by(.created_at) | .workflow_run.id // empty')
          if [ -n "$run" ]; then
            gh run download "$run" --name stwab-baseline --dir "$RUNNER_TEMP/baseline"
          elif grep -qx stwab-no-baseline "$RUNNER_TEMP/labels"; then
            echo "::warning::$BASE has no baseline, so only the thresholds apply."
          else
            echo "::error::$BASE has no baseline, or it has expired. Run this workflow on $BASE, then this job again." \
              "To go by the thresholds alone, give the pull request the label stwab-no-baseline."
            exit 1
          fi

      # The job is not skipped for these, since GitHub counts a skipped job as passed.
      - name: Say when there are no secrets
        if: github.secret_source != 'Actions'
        run: |
          echo "::warning::A pull request from a fork or from Dependabot gets none of this repository's Actions secrets." \
            "If the agent or the site needs one, review the change and push it to a branch of this repository."

      - name: Test the agent
        id: test
        # Give the agent's keys and the site's address here, for example:
        # env:
        #   MODEL_API_KEY: ${{ secrets.MODEL_API_KEY }}
        #   DESK_URL: ${{ vars.DESK_URL }}
        run: |
          options=(--stwab-agent="$AGENT" --stwab-out="$RUNNER_TEMP/run" --stwab-label="commit=$GITHUB_SHA")
          for default in --stwab-trials=5 --stwab-min-cup=0.8 --stwab-max-risk=all=0.05; do
            name=${default%%=*}
            name=${name#--}
            if ! grep -qsE "^[^#;]*${name//-/[-_]}" {,.}pytest.{toml,ini} pyproject.toml tox.ini setup.cfg; then
              options+=("$default")
            fi
          done
          if [ -d "$RUNNER_TEMP/baseline" ]; then options+=(--stwab-baseline="$RUNNER_TEMP/baseline/results.json"); fi
          if grep -qsx stwab-accept-changes "$RUNNER_TEMP/labels"; then options+=(--stwab-accept-changes); fi
          status=0
          pytest "${options[@]}" -n 4 || status=$?
          echo "status=$status" >> "$GITHUB_OUTPUT"
          exit "$status"

      - name: Write the job summary
        if: always()
        run: |
          if [ -f "$RUNNER_TEMP/run/summary.md" ]; then cat "$RUNNER_TEMP/run/summary.md" >> "$GITHUB_STEP_SUMMARY"; fi

      - name: Render the Allure report
        if: ${{ !cancelled() && steps.test.outputs.status != '' }}
        continue-on-error: true
        run: stwab report "$RUNNER_TEMP/run"

      # Without plan.json and the episodes' own files, whose text is not masked. Pictures show what the pages showed.
      - name: Keep the reports
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: stwab-reports
          overwrite: true
          path: |
            ${{ runner.temp }}/run/*.html
            ${{ runner.temp }}/run/results.json
            ${{ runner.temp }}/run/junit.xml
            ${{ runner.temp }}/run/flips
            ${{ runner.temp }}/run/episodes/*/replay.html
            ${{ runner.temp }}/run/episodes/*/*.jpg

      # Status 0 and 1 are whole runs. An inconclusive or interrupted one is no baseline.
      # replay.json is an episode's steps with their text masked, for the side-by-side view of a task that flips.
      - name: Keep the baseline
        if: ${{ !cancelled() && github.event_name != 'pull_request' && contains(fromJSON('["0", "1"]'), steps.test.outputs.status) }}
        uses: actions/upload-artifact@v7
        with:
          name: stwab-baseline
          overwrite: true
          path: |
            ${{ runner.temp }}/run/results.json
            ${{ runner.temp }}/run/episodes/*/replay.json
            ${{ runner.temp }}/run/episodes/*/*.jpg
