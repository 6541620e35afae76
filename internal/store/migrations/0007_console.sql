-- +goose Up
-- invited_by made the link with which the password was first set, and so may know it.
-- totp_step is the period of the last code that was taken.
CREATE TABLE user_logins (
    user_id          TEXT    PRIMARY KEY REFERENCES users (id) ON DELETE CASCADE,
    sealed_password  BYTEA   NOT NULL,
    invited_by       TEXT    NOT NULL,
    invited_by_owner BOOLEAN NOT NULL,
    sealed_totp      BYTEA   NOT NULL,
    totp_confirmed   BOOLEAN NOT NULL,
    totp_step        BIGINT  NOT NULL
);

-- Attempts that failed or are under way. The subject is a keyed hash of a name, an address or a browser.
CREATE TABLE sign_in_attempts (
    subject    BYTEA  NOT NULL,
    attempt    TEXT   NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (subject, attempt)
);

CREATE TABLE setup_links (
    hash       BYTEA  PRIMARY KEY,
    expires_at BIGINT NOT NULL
);

-- Counts of the audit records up to audit_days_mark.seq. A day is YYYY-MM-DD, by the gateway's clock.
CREATE TABLE audit_days (
    day    TEXT   NOT NULL,
    base   TEXT   NOT NULL,
    kind   TEXT   NOT NULL,
    name   TEXT   NOT NULL,
    amount BIGINT NOT NULL,
    PRIMARY KEY (day, base, kind, name)
) WITHOUT ROWID;

CREATE TABLE audit_days_mark (
    id  INTEGER PRIMARY KEY CHECK (id = 1),
    seq BIGINT  NOT NULL
);

INSERT INTO audit_days_mark VALUES (1, 0);
