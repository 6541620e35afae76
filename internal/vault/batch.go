package vault

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"time"

	"zavesa/internal/pii"
	"zavesa/internal/token"
)

// hiddenType marks values that are kept for the audit alone. It has hashes of
// its own, so that such a token tells nothing about the value's real one.
const hiddenType = "hidden"

// IsHidden reports whether the token came from [Batch.Hide].
func IsHidden(t token.Token) bool { return t.Type() == hiddenType }

// A Batch issues the tokens of one reply. They may leave the gateway only
// after [Batch.Store] has found no collision and its transaction is committed.
type Batch struct {
	vault  *Vault
	source Source
	minter *token.Minter
	issued map[typedValue]string
	fresh  []entry
}

type typedValue struct {
	valueType pii.Type
	value     string
}

type entry struct {
	token       token.Token
	source      Source
	value       string
	fingerprint []byte
	sealed      []byte
	collided    bool
}

// NewBatch starts a batch of values from the source.
func (v *Vault) NewBatch(source Source) *Batch {
	return &Batch{vault: v, source: source, minter: token.NewMinter(v.tokenKey), issued: map[typedValue]string{}}
}

// Token gives the value's token, and whether the batch has not seen the value before.
func (b *Batch) Token(valueType pii.Type, value string) (text string, first bool) {
	return b.issue(typedValue{valueType, value}, b.source)
}

// Hide is like [Batch.Token], but nobody can restore or reveal what it gives.
func (b *Batch) Hide(value string) (text string, first bool) {
	return b.issue(typedValue{hiddenType, value}, "")
}

func (b *Batch) issue(key typedValue, source Source) (string, bool) {
	if text, ok := b.issued[key]; ok {
		return text, false
	}
	normal := key.value
	if key.valueType != hiddenType {
		normal = pii.Normalize(key.valueType, key.value)
	}
	var t token.Token
	for attempt := range token.MaxAttempt + 1 {
		t = b.minter.Mint(string(key.valueType), normal, key.value, attempt)
		if _, stored := b.vault.stored.Get(memoOf(t, key.value, source)); stored {
			break
		}
		if attempt == token.MaxAttempt || !b.vault.taken.Contains(memoOf(t, key.value, "")) {
			b.fresh = append(b.fresh, entry{
				token: t, source: source, value: key.value,
				fingerprint: b.vault.fingerprint(sha256.Sum256([]byte(key.value))),
				sealed:      b.vault.box.Seal(key.value, t.String()),
			})
			break
		}
	}
	b.issued[key] = t.String()
	return b.issued[key], true
}

// Store adds the batch's values. If one of its tokens is another value's, it
// reports a collision: commit all the same, then mask again with a new batch.
func (b *Batch) Store(ctx context.Context, tx *sql.Tx) (collided bool, err error) {
	if len(b.fresh) == 0 {
		return false, nil
	}
	// The update changes nothing; it makes a conflict return the stored row.
	addToken, err := tx.PrepareContext(ctx, `
		INSERT INTO vault_tokens (stem, spelling, fingerprint, sealed, created_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (stem, spelling) DO UPDATE SET created_at = vault_tokens.created_at
		RETURNING fingerprint`)
	if err != nil {
		return false, err
	}
	defer addToken.Close()
	addSource, err := tx.PrepareContext(ctx,
		`INSERT INTO vault_sources (stem, spelling, source) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`)
	if err != nil {
		return false, err
	}
	defer addSource.Close()

	now := time.Now().UnixMilli()
	for i := range b.fresh {
		e := &b.fresh[i]
		var holder []byte
		err := addToken.QueryRowContext(ctx, e.token.Stem, e.token.Spelling, e.fingerprint, e.sealed, now).Scan(&holder)
		if err != nil {
			return false, fmt.Errorf("store a token: %w", err)
		}
		e.collided = !bytes.Equal(holder, e.fingerprint)
		collided = collided || e.collided
		if e.collided || e.source == "" {
			continue
		}
		if _, err := addSource.ExecContext(ctx, e.token.Stem, e.token.Spelling, e.source); err != nil {
			return false, fmt.Errorf("store a token's source: %w", err)
		}
	}
	return collided, nil
}

// Committed tells the vault that the transaction of [Batch.Store] is on disk.
func (b *Batch) Committed() {
	for _, e := range b.fresh {
		if e.collided {
			b.vault.taken.Add(memoOf(e.token, e.value, ""), struct{}{})
		} else {
			b.vault.stored.Add(memoOf(e.token, e.value, e.source), struct{}{})
		}
	}
}
