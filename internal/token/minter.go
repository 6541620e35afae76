package token

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"hash"
	"strings"
)

// MaxAttempt is the last attempt for which [Minter.Mint] gives a new token.
const MaxAttempt = maxSpellingLen/minSpellingLen - 1

var encoding = base32.NewEncoding(crockford).WithPadding(base32.NoPadding)

// A Minter makes the tokens of one key. It is not safe for concurrent use.
type Minter struct {
	mac     hash.Hash
	scratch []byte
}

// NewMinter returns a minter for the key.
func NewMinter(key []byte) *Minter { return &Minter{mac: hmac.New(sha256.New, key)} }

// Mint gives the token of a value of the type, where normal is its normalised
// form. Attempt is 0 unless the earlier attempts' tokens belong to other
// values; each further one lengthens the hash of the spelling.
func (m *Minter) Mint(valueType, normal, value string, attempt int) Token {
	t := Token{Stem: strings.ToUpper(valueType) + "_" + m.hash('n', valueType, normal, stemLength)}
	if value != normal || attempt > 0 {
		t.Spelling = m.hash('s', valueType, value, minSpellingLen*(attempt+1))
	}
	return t
}

func (m *Minter) hash(purpose byte, valueType, text string, length int) string {
	m.scratch = append(m.scratch[:0], purpose)
	m.scratch = append(m.scratch, valueType...)
	m.scratch = append(m.scratch, 0)
	m.scratch = append(m.scratch, text...)
	m.mac.Reset()
	m.mac.Write(m.scratch)
	m.scratch = m.mac.Sum(m.scratch[:0])

	var digits [maxSpellingLen]byte
	encoding.Encode(digits[:], m.scratch[:maxSpellingLen*5/8])
	return string(digits[:length])
}
