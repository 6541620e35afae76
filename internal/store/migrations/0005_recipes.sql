-- +goose Up
CREATE TABLE recipes (
    name       TEXT PRIMARY KEY,
    definition TEXT NOT NULL
);
