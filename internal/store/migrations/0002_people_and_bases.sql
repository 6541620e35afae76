-- +goose Up
-- Permissions and bases are JSON arrays. What is missing or damaged reads as the safest value.
CREATE TABLE roles (
    name        TEXT PRIMARY KEY,
    strictness  TEXT,
    verbosity   TEXT,
    permissions TEXT,
    bases       TEXT
);

-- The owner's rights are not stored: they are all that the program knows.
INSERT INTO roles VALUES
    ('owner',      'inherit', 'standard', NULL, NULL),
    ('admin',      'inherit', 'standard', '["audit.read","settings.manage","users.manage"]', '["*"]'),
    ('billing',    'inherit', 'standard', '["billing.manage"]', '["*"]'),
    ('accountant', 'inherit', 'standard', '["data.read","data.reveal","drafts.approve","drafts.create"]', '["*"]'),
    ('analyst',    'inherit', 'standard', '["data.read"]', '["*"]'),
    ('developer',  'inherit', 'standard', '["data.read","dev.use","drafts.create"]', '["*"]'),
    ('auditor',    'inherit', 'standard', '["audit.hashes","audit.read"]', '["*"]');

CREATE TABLE users (
    id          TEXT    PRIMARY KEY,
    name        TEXT    NOT NULL,
    folded_name TEXT    NOT NULL UNIQUE,
    role        TEXT    NOT NULL REFERENCES roles (name),
    disabled    BOOLEAN NOT NULL,
    created_at  BIGINT  NOT NULL
);

CREATE TABLE user_keys (
    id              TEXT    PRIMARY KEY,
    user_id         TEXT    NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    kind            TEXT    NOT NULL,
    title           TEXT    NOT NULL,
    hash            BYTEA   NOT NULL UNIQUE,
    issued_by       TEXT    NOT NULL,
    issued_by_owner BOOLEAN NOT NULL,
    created_at      BIGINT  NOT NULL,
    expires_at      BIGINT,
    revoked_at      BIGINT
);

CREATE INDEX user_keys_user ON user_keys (user_id);

CREATE TABLE bases (
    id              TEXT    PRIMARY KEY,
    title           TEXT    NOT NULL,
    url             TEXT    NOT NULL,
    sealed_user     BYTEA   NOT NULL,
    sealed_password BYTEA   NOT NULL,
    production      BOOLEAN NOT NULL,
    safe_read_only  BOOLEAN NOT NULL,
    unvetted        BOOLEAN NOT NULL
);
