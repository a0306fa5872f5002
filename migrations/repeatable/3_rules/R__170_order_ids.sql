-- The order_id of an order whose id is text. Letter case and leading zeros count, so only a plain
-- whole number is itself. Any other ref becomes a negative number, which no file can give as an
-- order_id, from 120 bits of its hash.
create or replace function ops.order_id_of(order_ref varchar)
returns number(38, 0)
as $$
    iff(
        regexp_like(order_ref, '0|[1-9][0-9]{0,37}'),
        try_to_number(order_ref, 38, 0),
        -1 - to_number(left(sha2(order_ref, 256), 30), 'XXXXXXXXXXXXXXXXXXXXXXXXXXXXXX')
    )
$$;
