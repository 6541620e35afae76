// Package vault issues tokens and keeps their values, encrypted.
//
// It knows which source each token came from, and gives a value back only to
// someone who names one of them. A token never stands for two values.
package vault

import (
	"crypto/sha256"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"zavesa/internal/seal"
	"zavesa/internal/store"
	"zavesa/internal/token"
)

const (
	rememberedValues     = 1 << 17
	rememberedCollisions = 1 << 12
	fingerprintSize      = 16
)

// A Source is where a value was seen. A token without one is never restored or revealed.
type Source string

// FromBase is the source of what a base returned.
func FromBase(id string) Source { return Source("base:" + id) }

// FromUser is the source of what a user caused outside any base.
func FromUser(id string) Source { return Source("user:" + id) }

// Base gives the id of the base, if the source is one.
func (s Source) Base() (string, bool) { return strings.CutPrefix(string(s), "base:") }

// A Vault is safe for concurrent use.
type Vault struct {
	store        *store.Store
	tokenKey     []byte
	box          seal.Box
	fingerprints seal.Hasher

	// stored spares the database the values that are known to be in it.
	stored *lru.Cache[memo, struct{}]
	// taken holds the pairs of token and value where the token is another value's.
	taken *lru.Cache[memo, struct{}]
}

// New returns the vault in the store.
func New(s *store.Store) *Vault {
	// lru.New fails only on a size that is not positive.
	stored, _ := lru.New[memo, struct{}](rememberedValues)
	taken, _ := lru.New[memo, struct{}](rememberedCollisions)
	return &Vault{
		store:        s,
		tokenKey:     s.Keys.Derive("token"),
		box:          s.Keys.Box("vault"),
		fingerprints: s.Keys.Hasher("vault"),
		stored:       stored,
		taken:        taken,
	}
}

// A memo stands for a token, its value and a source in a cache that holds no values.
type memo [16]byte

func memoOf(t token.Token, value string, source Source) memo {
	sum := sha256.Sum256([]byte(t.Stem + "_" + t.Spelling + "\x00" + string(source) + "\x00" + value))
	return memo(sum[:])
}

func (v *Vault) fingerprint(digest [sha256.Size]byte) []byte {
	return v.fingerprints.Sum(string(digest[:]))[:fingerprintSize]
}

// From is the base, or the user if there is none.
func From(base, userID string) Source {
	if base == "" {
		return FromUser(userID)
	}
	return FromBase(base)
}
