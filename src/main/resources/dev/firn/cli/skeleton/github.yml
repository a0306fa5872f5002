# Pull requests are checked with no credentials. The branch main deploys dev, and a tag v* offers production. The jobs
# that sign in wait for the variable SNOWFLAKE_ACCOUNT. Give the environment `prod` its reviewers first, or anyone who
# may push a tag can deploy: `firn docs ci` lists the settings.
name: Firn

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]
  schedule:
    - cron: "17 6 * * *"

permissions:
  contents: read

env:
  MAVEN_ARGS: --batch-mode --no-transfer-progress
  SNOWFLAKE_DISABLE_PLATFORM_DETECTION: "true"
  SNOWFLAKE_DISABLE_MINICORE: "true"
  SNOWFLAKE_ACCOUNT: ${{ vars.SNOWFLAKE_ACCOUNT }}

jobs:
  check:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    steps:
      - &checkout
        uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - &java
        uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/cache@v4
        with:
          path: ~/.cache/firn
          key: firn-check-${{ github.sha }}
          restore-keys: firn-check-
      # Outside a pull request there is no target, so it judges the commit as it stands.
      - name: Check
        run: |
          base=${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}
          status=0
          bash firn check --env prod --base "${base:-HEAD}" \
            --report "github=$RUNNER_TEMP/findings.txt" --report "markdown=$RUNNER_TEMP/check.md" || status=$?
          if [ -f "$RUNNER_TEMP/findings.txt" ]; then cat "$RUNNER_TEMP/findings.txt"; fi
          if [ -f "$RUNNER_TEMP/check.md" ]; then cat "$RUNNER_TEMP/check.md" >>"$GITHUB_STEP_SUMMARY"; fi
          exit "$status"

  deploy-dev:
    if: vars.SNOWFLAKE_ACCOUNT != '' && github.event_name == 'push' && github.ref_type == 'branch'
    needs: check
    runs-on: ubuntu-latest
    environment: dev
    concurrency: dev
    steps:
      - *checkout
      - *java
      # A key, since a deploy signs in again after GitHub's ID token has lapsed.
      - &key
        name: Take the environment's key
        env:
          KEY: ${{ secrets.SNOWFLAKE_PRIVATE_KEY }}
        run: |
          umask 077
          printf '%s\n' "$KEY" >"$RUNNER_TEMP/key.p8"
          echo "SNOWFLAKE_PRIVATE_KEY_FILE=$RUNNER_TEMP/key.p8" >>"$GITHUB_ENV"
      - run: |
          mvn compile flyway:migrate -Denv=dev
          export FIRN_ROLE=FIRN_DEV_OPERATOR
          bash firn run --env dev
          bash firn verify --env dev
          bash firn status --env dev

  plan-prod:
    if: vars.SNOWFLAKE_ACCOUNT != '' && github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-latest
    environment: prod-plan
    steps:
      - *checkout
      - *java
      - *key
      - run: |
          status=0
          FIRN_ROLE=FIRN_PROD_OPERATOR bash firn plan --env prod --format markdown --output "$RUNNER_TEMP/plan.md" || status=$?
          if [ -f "$RUNNER_TEMP/plan.md" ]; then cat "$RUNNER_TEMP/plan.md" >>"$GITHUB_STEP_SUMMARY"; fi
          exit "$status"

  deploy-prod:
    needs: plan-prod
    runs-on: ubuntu-latest
    environment: prod
    concurrency: prod
    steps:
      - *checkout
      - *java
      - *key
      - run: |
          mvn compile flyway:migrate -Denv=prod
          FIRN_ROLE=FIRN_PROD_OPERATOR bash firn status --env prod

  watch-dev:
    if: vars.SNOWFLAKE_ACCOUNT != '' && github.event_name == 'schedule'
    runs-on: ubuntu-latest
    environment: dev
    steps:
      - *checkout
      - *java
      - *key
      # The first two only read, but an alert's failures and a procedure's body are shown to their owner alone.
      - run: |
          status=0
          bash firn status --env dev || status=$?
          bash firn drift --env dev || status=$?
          FIRN_ROLE=FIRN_DEV_OPERATOR bash firn verify --env dev || status=$?
          exit "$status"
