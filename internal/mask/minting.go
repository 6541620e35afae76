package mask

import (
	"zavesa/internal/pii"
	"zavesa/internal/token"
)

// Minting gives tokens that are stored nowhere, and so can never be revealed.
func Minting(key []byte) Replacer {
	minter := token.NewMinter(key)
	return func(hit Hit) string {
		return minter.Mint(string(hit.Type), pii.Normalize(hit.Type, hit.Value), hit.Value, 0).String()
	}
}
