-- The compute for tasks and dynamic tables. It bills only while it is awake.
-- R__100_settings.sql keeps its size and limits in step with the environment.
create warehouse if not exists ${warehouse}
    warehouse_size = ${warehouse_size}
    auto_suspend = 60
    auto_resume = true
    initially_suspended = true;
