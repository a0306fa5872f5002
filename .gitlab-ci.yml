# Merge requests are tested and reviewed with no credentials. The default branch deploys dev, and a
# protected tag offers production. Only a migration and the scheduled looks run as the deployer. Protect
# the environment `prod`, or anyone who may run a job on a tag can deploy: `firn docs ci` lists the settings.

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_TAG && $CI_COMMIT_REF_PROTECTED == "true"

stages: [test, plan, deploy, watch]

default:
  image: maven:3.9-eclipse-temurin-17
  cache:
    key:
      files: [pom.xml]
    paths: [.m2/repository]

variables:
  MAVEN_OPTS: -Dmaven.repo.local=.m2/repository
  MAVEN_ARGS: --batch-mode --no-transfer-progress
  SNOWFLAKE_DISABLE_PLATFORM_DETECTION: "true"
  SNOWFLAKE_DISABLE_MINICORE: "true"

.when:
  merge-request: &merge-request
    if: $CI_PIPELINE_SOURCE == "merge_request_event"
  default-branch: &default-branch
    if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE != "schedule"
  release: &release
    if: $CI_COMMIT_TAG && $CI_COMMIT_REF_PROTECTED == "true" && $CI_PIPELINE_SOURCE != "schedule"

# The token lasts as long as the job's timeout, or five minutes without one, and a deploy signs in
# again for its callbacks and to renew its lock.
.signed-in:
  timeout: 1h
  id_tokens:
    SNOWFLAKE_TOKEN:
      aud: snowflakecomputing.com
  before_script:
    # A key file variable, where one is set, is used instead of the token.
    - if [ -n "${SNOWFLAKE_PRIVATE_KEY_FILE:-}" ]; then unset SNOWFLAKE_TOKEN; fi

test:
  stage: test
  interruptible: true
  rules: [*merge-request, *default-branch, *release]
  script:
    - mvn verify
  artifacts:
    when: always
    reports:
      junit: target/surefire-reports/TEST-*.xml

# Outside a merge request there is no target, so it judges the commit as it stands. On the default branch
# that also writes the baseline that GitLab compares a merge request's findings with.
check:
  stage: test
  interruptible: true
  rules: [*merge-request, *default-branch, *release]
  variables:
    GIT_DEPTH: "0"
  cache:
    - key:
        files: [pom.xml]
      paths: [.m2/repository]
    - key: firn-check
      paths: [.m2/firn]
      when: always
  script:
    - |
      BASE=HEAD
      if [ -n "${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-}" ]; then
        BASE="origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        git fetch origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/$BASE"
      fi
    - export FIRN_CACHE="$PWD/.m2/firn"
    - >
      ./firn check --env prod --base "$BASE" --report html=check.html
      --report codequality=gl-code-quality-report.json --report junit=sql-tests.xml
  artifacts:
    when: always
    expose_as: Check
    paths: [check.html]
    reports:
      codequality: gl-code-quality-report.json
      junit: sql-tests.xml

# Optional. These two sign in, with a key, as a user whose only role cannot write to dev.
.review-clone:
  stage: deploy
  resource_group: review/$CI_MERGE_REQUEST_IID
  dependencies: []
  variables:
    SNOWFLAKE_USER: FIRN_DEV_REVIEW_CI
    CLONE: mr_$CI_MERGE_REQUEST_IID

clone:
  extends: .review-clone
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $FIRN_REVIEW_CLONES == "true"
  environment:
    name: review/$CI_MERGE_REQUEST_IID
    deployment_tier: testing
    on_stop: drop-clone
    auto_stop_in: 3 days
  script:
    # Afresh each time, since a merge request may edit a migration that its last push applied.
    - ./firn clone drop "$CLONE" --env dev --if-exists
    - ./firn clone create "$CLONE" --env dev
    - ./firn migrate --env dev --clone "$CLONE"
    - ./firn run --env dev --clone "$CLONE"
    - ./firn verify --env dev --clone "$CLONE"

# The branch may be gone by now, so this uses the default one.
drop-clone:
  extends: .review-clone
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $FIRN_REVIEW_CLONES == "true"
      when: manual
      allow_failure: true
  environment:
    name: review/$CI_MERGE_REQUEST_IID
    action: stop
  variables:
    GIT_STRATEGY: none
  script:
    - cd "$(mktemp -d)"
    - git clone --depth 1 "$CI_REPOSITORY_URL" .
    - ./firn clone drop "$CLONE" --env dev --if-exists

deploy-dev:
  extends: .signed-in
  stage: deploy
  rules: [*default-branch]
  resource_group: dev
  environment:
    name: dev
    deployment_tier: development
  variables:
    GIT_DEPTH: "0"
  script:
    - mvn compile flyway:migrate -Denv=dev
    - export FIRN_ROLE=FIRN_DEV_OPERATOR
    - ./firn run --env dev
    - ./firn verify --env dev
    - ./firn status --env dev

# The schema's page, for analysts. It shows definitions and authors: `firn docs ci` says who can see it.
pages:
  stage: deploy
  rules: [*default-branch]
  dependencies: []
  variables:
    GIT_DEPTH: "0"
  script:
    - mkdir -p public
    - ./firn schema --env dev --format html --output public/index.html
  artifacts:
    paths: [public]

plan-prod:
  extends: .signed-in
  stage: plan
  rules: [*release]
  environment:
    name: prod
    action: prepare
  variables:
    GIT_DEPTH: "0"
    FIRN_ROLE: FIRN_PROD_OPERATOR
  script:
    - ./firn plan --env prod --format markdown --output plan.md
  artifacts:
    when: always
    paths: [plan.md]

deploy-prod:
  extends: .signed-in
  stage: deploy
  rules:
    - <<: *release
      when: manual
      allow_failure: false
  manual_confirmation: Deploy this tag to production? Read the plan-prod job first.
  resource_group: prod
  environment:
    name: prod
    deployment_tier: production
  dependencies: []
  variables:
    GIT_DEPTH: "0"
  script:
    - mvn compile flyway:migrate -Denv=prod
    - FIRN_ROLE=FIRN_PROD_OPERATOR ./firn status --env prod

# Run by a pipeline schedule, whose owner is told when it fails. The schedule's ref decides which
# account user the token is for: the default branch watches dev, and a release tag production.
.watch:
  extends: .signed-in
  stage: watch
  variables:
    GIT_DEPTH: "0"
  script:
    - status=0
    # These two only read, but an alert's failures and a procedure's body are shown to their owner alone.
    - FIRN_ROLE= ./firn status --env "$CI_ENVIRONMENT_NAME" || status=$?
    - FIRN_ROLE= ./firn drift --env "$CI_ENVIRONMENT_NAME" || status=$?
    - ./firn verify --env "$CI_ENVIRONMENT_NAME" || status=$?
    - exit "$status"

watch-dev:
  extends: .watch
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: dev
  environment:
    name: dev
    action: verify
  variables:
    FIRN_ROLE: FIRN_DEV_OPERATOR

watch-prod:
  extends: .watch
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $CI_COMMIT_TAG
  resource_group: prod
  environment:
    name: prod
    action: verify
  variables:
    FIRN_ROLE: FIRN_PROD_OPERATOR
