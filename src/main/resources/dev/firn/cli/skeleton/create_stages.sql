-- Where files come in and go out. Replacing an internal stage deletes its files.
create stage if not exists bronze.landing
    comment = 'Files sent by firn load: <feed>/ is loaded, originals/<feed>/ is only kept';

create stage if not exists gold.exports
    comment = 'Files unloaded for readers';
