-- The merge names a batch's files directly. These views held nothing outside its transaction.
drop view if exists ops.batched_orders;

drop view if exists ops.numbered_files;
