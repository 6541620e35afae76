-- +goose Up
CREATE TABLE store_identity (
    id        INTEGER PRIMARY KEY CHECK (id = 1),
    kind      TEXT    NOT NULL,
    key_check BYTEA   NOT NULL
);

-- The fingerprint is a keyed hash of the value's SHA-256. It is not indexed:
-- values are added in every call, and searched by hash only in an inspection.
-- source is where the value was first seen, and seen_on the last day, counted from 1970.
CREATE TABLE vault_tokens (
    stem        TEXT    NOT NULL,
    spelling    TEXT    NOT NULL,
    fingerprint BYTEA   NOT NULL,
    sealed      BYTEA   NOT NULL,
    source      TEXT    NOT NULL,
    seen_on     INTEGER NOT NULL,
    PRIMARY KEY (stem, spelling)
) WITHOUT ROWID;

-- Where else a value was seen.
CREATE TABLE vault_sources (
    stem     TEXT NOT NULL,
    spelling TEXT NOT NULL,
    source   TEXT NOT NULL,
    PRIMARY KEY (stem, spelling, source)
) WITHOUT ROWID;

-- Every source that has had a token.
CREATE TABLE vault_known_sources (
    source TEXT PRIMARY KEY
);

-- Values that must never be stored again. Rows are only ever added.
CREATE TABLE vault_erased (
    seq  BIGINT PRIMARY KEY,
    stem TEXT   NOT NULL UNIQUE
);

CREATE TABLE audit_records (
    seq       BIGINT PRIMARY KEY,
    at        BIGINT NOT NULL,
    user_name TEXT   NOT NULL,
    role      TEXT   NOT NULL,
    base      TEXT   NOT NULL,
    tool      TEXT   NOT NULL,
    outcome   TEXT   NOT NULL,
    detail    TEXT   NOT NULL,
    findings  TEXT   NOT NULL,
    mac       BYTEA  NOT NULL
);

CREATE INDEX audit_records_tool ON audit_records (tool, seq);

-- Both ends of the chain: the records after start_seq, up to end_seq, must be there.
CREATE TABLE audit_chain (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    start_seq  BIGINT  NOT NULL,
    start_link TEXT    NOT NULL,
    end_seq    BIGINT  NOT NULL,
    end_link   TEXT    NOT NULL
);

INSERT INTO audit_chain VALUES (1, 0, '', 0, '');

CREATE TABLE guesses (
    user_id TEXT    NOT NULL,
    at      BIGINT  NOT NULL,
    amount  INTEGER NOT NULL
);

CREATE INDEX guesses_user ON guesses (user_id, at);
