-- +goose Up
CREATE TABLE operations (
    name       TEXT PRIMARY KEY,
    definition TEXT NOT NULL
);

-- The row is also the applier's queue. request and object are keyed hashes; sent
-- counts the requests that passed the gate, and due_at is when the applier must look again.
CREATE TABLE drafts (
    id         TEXT    PRIMARY KEY,
    base       TEXT    NOT NULL,
    operation  TEXT    NOT NULL,
    entity     TEXT    NOT NULL,
    author_id  TEXT    NOT NULL,
    author     TEXT    NOT NULL,
    decided_by TEXT    NOT NULL,
    state      TEXT    NOT NULL,
    request    BYTEA   NOT NULL,
    object     BYTEA   NOT NULL,
    sent       INTEGER NOT NULL,
    content    BYTEA   NOT NULL,
    outcome    BYTEA   NOT NULL,
    created_at BIGINT  NOT NULL,
    changed_at BIGINT  NOT NULL,
    expires_at BIGINT  NOT NULL,
    due_at     BIGINT
);

CREATE INDEX drafts_state ON drafts (state, base, changed_at);
CREATE INDEX drafts_request ON drafts (request);
CREATE INDEX drafts_due ON drafts (due_at) WHERE due_at IS NOT NULL;

-- What a gateway has one of, such as its licence.
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

ALTER TABLE bases ADD COLUMN self_approval BOOLEAN NOT NULL DEFAULT FALSE;
