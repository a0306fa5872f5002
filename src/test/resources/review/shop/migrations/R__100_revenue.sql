create or alter dynamic table mart.revenue target_lag = '${target_lag}' warehouse = work refresh_mode = incremental
as select channel, sum(amount)::number(38, 2) as revenue from core.sales group by channel;
