create or replace view mart.best as select max(revenue) as revenue from mart.revenue;

create or replace view mart.notes as select note from core.sales;

create or replace view mart.ids as select id from core.sales;
