# The merge request gate, for any Flyway project on Snowflake to include. It needs no credentials.
# docs/any-repository.md says how.

spec:
  inputs:
    firn:
      description: The path of your copy of Firn on this GitLab, such as data/firn.
    ref:
      description: The branch or tag of Firn to run.
      default: main
    folder:
      description: The folder with flyway.toml or flyway.conf.
      default: .
    environment:
      description: Whose settings to review with. It is never connected to.
      default: local
    stage:
      default: test
---
.firn:
  stage: $[[ inputs.stage ]]
  image: maven:3.9-eclipse-temurin-17
  interruptible: true
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    MAVEN_OPTS: -Dmaven.repo.local=$CI_PROJECT_DIR/.m2/repository
    MAVEN_ARGS: --batch-mode --no-transfer-progress
  cache:
    key: firn
    paths: [.m2/repository]
  before_script:
    - BASE="origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git fetch origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/$BASE"
    - FIRN=$(mktemp -d)
    - git clone --depth 1 --branch "$[[ inputs.ref ]]" "${CI_REPOSITORY_URL%"$CI_PROJECT_PATH.git"}$[[ inputs.firn ]].git" "$FIRN"
    - firn() { "$FIRN/firn" "$@" --project "$[[ inputs.folder ]]" --env "$[[ inputs.environment ]]" --base "$BASE"; }

firn-plan:
  extends: .firn
  script:
    - status=0
    - firn lint --format codequality --output gl-code-quality-report.json || status=$?
    - firn plan --format html --output plan.html || status=$?
    - exit "$status"
  artifacts:
    when: always
    expose_as: Plan
    paths: [plan.html]
    reports:
      codequality: gl-code-quality-report.json

firn-rehearse:
  extends: .firn
  script:
    - firn rehearse --strict --format html --output rehearsal.html
  artifacts:
    when: always
    expose_as: Rehearsal
    paths: [rehearsal.html]
