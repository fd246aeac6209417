CREATE TABLE IF NOT EXISTS uploads (id TEXT PRIMARY KEY, number INTEGER NOT NULL) WITHOUT ROWID;

-- `n` grows with the time of upload, so that every table is in that order and a date is a range of rows.
CREATE TABLE IF NOT EXISTS documents (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    outcome TEXT NOT NULL,
    label TEXT,
    root TEXT,
    summary TEXT NOT NULL
);

-- Every filter is a token in `tags`, so that any mix of words and filters is one walk through one index.
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    name, text, tags, tokenize = 'unicode61 remove_diacritics 2', columnsize = 0
);

CREATE TABLE IF NOT EXISTS likeness (n INTEGER PRIMARY KEY, bits TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS labels (label TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS leases (n INTEGER PRIMARY KEY, desk TEXT NOT NULL, until REAL NOT NULL);

-- A row for each erased upload whose words may still be in the file.
CREATE TABLE IF NOT EXISTS unscrubbed (n INTEGER PRIMARY KEY AUTOINCREMENT);
