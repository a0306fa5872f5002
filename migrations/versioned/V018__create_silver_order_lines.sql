-- One row per line of a live order that came in a file of lines. Equal lines each have a row.
create table if not exists silver.order_lines (
    order_id number(38, 0) not null,
    line_number number(10, 0) not null,
    sku varchar,
    quantity number(10, 0),
    unit_price number(18, 2),
    amount number(18, 2),
    order_ref varchar
);
