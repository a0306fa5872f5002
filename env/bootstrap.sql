-- What must exist before Flyway can sign in. An administrator runs this once per environment.
-- It is written for dev; for another environment, replace firn_dev throughout:
--     sed 's/firn_dev/firn_prod/g' env/bootstrap.sql
-- Running it again changes nothing. docs/snowflake-setup.md has the steps around it.
use role accountadmin;

-- The spending cap. It covers these two warehouses, not pipes, clustering or serverless tasks.
create resource monitor if not exists firn_dev_cap with
    credit_quota = 50
    frequency = monthly
    start_timestamp = immediately
    triggers
        on 75 percent do notify
        on 100 percent do suspend
        on 110 percent do suspend_immediate;

-- Flyway's own statements and the firn commands run here.
create warehouse if not exists firn_dev_deploy
    warehouse_size = xsmall
    auto_suspend = 60
    auto_resume = true
    initially_suspended = true
    resource_monitor = firn_dev_cap;

-- V001 would create this one too, but only an administrator can put a warehouse under a cap.
create warehouse if not exists firn_dev_pipeline
    warehouse_size = xsmall
    auto_suspend = 60
    auto_resume = true
    initially_suspended = true
    resource_monitor = firn_dev_cap;

create database if not exists firn_dev;

create role if not exists firn_dev_deployer comment = 'Deploys and owns the orders pipeline';
create role if not exists firn_dev_operator comment = 'Loads files and operates the orders pipeline';
create role if not exists firn_dev_reader comment = 'Reads the Gold tables';

grant role firn_dev_deployer to role sysadmin;
grant role firn_dev_operator to role sysadmin;
grant role firn_dev_reader to role sysadmin;

-- The deployer owns the database and so whatever it creates there. Tasks run as their owner, and
-- owning one does not confer the right to run it.
grant ownership on database firn_dev to role firn_dev_deployer copy current grants;
grant ownership on warehouse firn_dev_pipeline to role firn_dev_deployer copy current grants;
grant usage on warehouse firn_dev_deploy to role firn_dev_deployer;
grant create warehouse on account to role firn_dev_deployer;
grant execute task on account to role firn_dev_deployer;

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

grant role firn_dev_deployer to user firn_dev_ci;
grant role firn_dev_operator to user firn_dev_ci;
