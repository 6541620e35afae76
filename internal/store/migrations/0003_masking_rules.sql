-- +goose Up
-- A rule rests sealed, since its term or pattern can be personal data.
CREATE TABLE masking_rules (
    id     TEXT  PRIMARY KEY,
    sealed BYTEA NOT NULL
);

-- Every call reads the revision, and the rules, bases and upstreams only when it has changed.
CREATE TABLE settings_revision (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    revision BIGINT  NOT NULL
);

INSERT INTO settings_revision VALUES (1, 0);

ALTER TABLE bases ADD COLUMN mask_own_people BOOLEAN NOT NULL DEFAULT FALSE;
