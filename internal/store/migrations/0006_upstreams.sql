-- +goose Up
-- The definition rests sealed, since its headers are secrets.
CREATE TABLE upstreams (
    id     TEXT  PRIMARY KEY,
    base   TEXT  NOT NULL,
    sealed BYTEA NOT NULL
);
