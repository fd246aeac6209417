-- The decision that is indexed, and how many of its documents have not been read in full.
CREATE TABLE uploads (id TEXT PRIMARY KEY, number INTEGER NOT NULL, unread INTEGER NOT NULL) WITHOUT ROWID;

-- `n` grows with the time of upload, so that every table is in that order and a date is a range of rows.
CREATE TABLE documents (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    outcome TEXT NOT NULL,
    label TEXT,
    root TEXT,
    summary TEXT NOT NULL,
    queues TEXT NOT NULL,  -- a JSON list, without those that it only shares with other uploads
    closed_with TEXT  -- a bundle of uploads, whose closed queues hold this document too
);
CREATE INDEX documents_by_bundle ON documents (closed_with) WHERE closed_with IS NOT NULL;

-- The closed queues that hold something of each bundle.
CREATE TABLE closed_bundles (bundle TEXT, queue TEXT, upload TEXT, PRIMARY KEY (bundle, queue, upload)) WITHOUT ROWID;
CREATE INDEX closed_bundles_by_upload ON closed_bundles (upload, bundle);

-- Every filter is a token in `tags`, so that any mix of words and filters is one walk through one index.
CREATE VIRTUAL TABLE words USING fts5(
    name, text, spellings, tags, tokenize = 'unicode61 remove_diacritics 2', columnsize = 0
);

CREATE TABLE simhashes (n INTEGER PRIMARY KEY, bits TEXT NOT NULL);
CREATE TABLE labels (label TEXT PRIMARY KEY) WITHOUT ROWID;

-- A row for each erased upload whose words may still be in the file.
CREATE TABLE unscrubbed (n INTEGER PRIMARY KEY AUTOINCREMENT);
