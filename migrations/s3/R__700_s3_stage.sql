-- The bucket that files are dropped in. The storage integration holds the trust with AWS,
-- so there is no credential here. Changing the URL stops the pipe: see docs/s3.md.
create or alter stage bronze.bucket
    url = '${s3_url}'
    storage_integration = ${s3_integration};
