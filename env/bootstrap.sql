-- What must exist before Flyway can sign in. An administrator runs this once per environment.
-- It is written for dev, which runs no schedule. Production needs its own names and a higher cap:
--     sed 's/firn_dev/firn_prod/g; s/credit_quota = 50/credit_quota = 400/' env/bootstrap.sql
-- Running it again changes nothing. docs/snowflake-setup.md has the steps around it.
use role accountadmin;

-- The monthly spending caps. They cover warehouses, not pipes, clustering or serverless tasks.
-- Each warehouse has its own, so that a pipeline at its cap can still be inspected and deployed.
create resource monitor if not exists firn_dev_cap with
    credit_quota = 50
    frequency = monthly
    start_timestamp = immediately
    triggers
        on 75 percent do notify
        on 100 percent do suspend
        on 110 percent do suspend_immediate;

create resource monitor if not exists firn_dev_deploy_cap with
    credit_quota = 25
    frequency = monthly
    start_timestamp = immediately
    triggers
        on 75 percent do notify
        on 100 percent do suspend
        on 110 percent do suspend_immediate;

-- Flyway's own statements and the firn commands run here.
-- The generation is stated because Snowflake's default, the second, costs more for each hour.
create warehouse if not exists firn_dev_deploy
    warehouse_size = xsmall
    generation = '1'
    auto_suspend = 60
    auto_resume = true
    initially_suspended = true;

alter warehouse firn_dev_deploy set resource_monitor = firn_dev_deploy_cap;

-- V001 would create this one too, but only an administrator can put a warehouse under a cap.
create warehouse if not exists firn_dev_pipeline
    warehouse_size = xsmall
    generation = '1'
    auto_suspend = 60
    auto_resume = true
    initially_suspended = true
    resource_monitor = firn_dev_cap;

create database if not exists firn_dev;

-- Flyway would create ops as a regular schema, where only MANAGE GRANTS may grant on future objects.
create schema if not exists firn_dev.ops with managed access;

create role if not exists firn_dev_deployer comment = 'Deploys and owns the orders pipeline';
create role if not exists firn_dev_operator comment = 'Loads files and operates the orders pipeline';
create role if not exists firn_dev_reader comment = 'Reads the Gold tables';

grant role firn_dev_deployer to role sysadmin;
grant role firn_dev_operator to role sysadmin;
grant role firn_dev_reader to role sysadmin;

-- The deployer owns the database and so whatever it creates there. Tasks run as their owner, and
-- owning one does not confer the right to run it.
grant ownership on database firn_dev to role firn_dev_deployer copy current grants;
grant ownership on schema firn_dev.ops to role firn_dev_deployer copy current grants;
grant ownership on schema firn_dev.public to role firn_dev_deployer copy current grants;
grant ownership on warehouse firn_dev_pipeline to role firn_dev_deployer copy current grants;
grant create warehouse on account to role firn_dev_deployer;
grant execute task on account to role firn_dev_deployer;
-- With operate, a deploy can cancel the statement that someone else's killed deploy left running.
grant usage, operate on warehouse firn_dev_deploy to role firn_dev_deployer;
-- So that firn doctor can compare the cap with the schedule.
grant monitor on resource monitor firn_dev_cap to role firn_dev_deployer;

-- The other two get the way in. R__900_grants.sql gives them their schemas and objects.
grant usage on database firn_dev to role firn_dev_operator;
grant usage on warehouse firn_dev_deploy to role firn_dev_operator;
-- Without this the task history functions may show the operator nothing, which looks like idleness.
grant monitor execution on account to role firn_dev_operator;
grant usage on database firn_dev to role firn_dev_reader;

-- The user of the CI jobs. It cannot sign in until it is given a key or GitLab's identity.
create user if not exists firn_dev_ci
    type = service
    default_role = firn_dev_deployer
    default_warehouse = firn_dev_deploy;

-- Otherwise a job that signs in as the operator has the deployer's rights too.
alter user firn_dev_ci set default_secondary_roles = ();

grant role firn_dev_deployer to user firn_dev_ci;
grant role firn_dev_operator to user firn_dev_ci;
