-- What each status means for Gold. Add your shop's words, deploy, and run firn reprocess.
-- Letter case, spaces, hyphens and underscores make no difference.
--   PAID        Counts as revenue, less its refunded_amount, and in its SKUs' sales.
--   REFUNDED    Its whole amount was given back.
--   OPEN        Not paid yet.
--   CANCELLED   Will never be paid.
create or replace view ops.status_classes as
with words as (
    select column1 as word, 'PAID' as status_class
    from values
        ('paid'), ('shipped'), ('delivered'), ('completed'), ('complete'), ('fulfilled'),
        ('succeeded'), ('successful'), ('success'), ('captured'), ('settled'), ('processing'),
        ('dispatched'), ('shipping'), ('partially shipped'), ('in transit'), ('out for delivery'),
        ('partially refunded'), ('return pending'), ('sale'), ('payment'),
        ('wc-processing'), ('wc-completed'),
        ('shipped - picked up'), ('shipped - out for delivery'), ('shipped - delivered to buyer')
    union all
    select column1, 'REFUNDED'
    from values
        ('refunded'), ('refund'), ('fully refunded'), ('returned'), ('return'), ('reversed'),
        ('chargeback'), ('wc-refunded'),
        ('shipped - returned to seller'), ('shipped - returning to seller'),
        ('shipped - rejected by buyer'), ('shipped - lost in transit'), ('shipped - damaged')
    union all
    select column1, 'OPEN'
    from values
        ('open'), ('new'), ('created'), ('placed'), ('draft'), ('pending'), ('pending payment'),
        ('payment pending'), ('awaiting payment'), ('unpaid'), ('partially paid'), ('on hold'),
        ('authorized'), ('authorised'), ('uncaptured'), ('incomplete'), ('requires capture'),
        ('requires action'), ('requires confirmation'), ('requires payment method'),
        ('wc-pending'), ('wc-on-hold'), ('checkout-draft'),
        ('unshipped'), ('pending availability'), ('pending - waiting for pick up'),
        ('invoice unconfirmed')
    union all
    select column1, 'CANCELLED'
    from values
        ('cancelled'), ('canceled'), ('voided'), ('void'), ('failed'), ('declined'), ('denied'),
        ('rejected'), ('blocked'), ('expired'), ('abandoned'), ('unfulfillable'),
        ('wc-cancelled'), ('wc-failed')
)

select translate(upper(word), ' _-', '') as status_word, min(status_class) as status_class
from words
group by status_word;

-- The same for firn load, which refuses a file with any other word.
create or replace view ops.feed_statuses as
select 'orders' as feed, status_word, status_class
from ops.status_classes;
