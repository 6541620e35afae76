package vault_test

import (
	"testing"

	"zavesa/internal/vault"
)

func TestTokenInItalicsIsMended(t *testing.T) {
	for text, want := range map[string]string{
		"_PERSON_YZRFNFC8HK_JZ_":       "_[PERSON_YZRFNFC8HK_JZ]_",
		"__PERSON_YZRFNFC8HK__, и ещё": "__[PERSON_YZRFNFC8HK]__, и ещё",
		`_PERSON\_YZRFNFC8HK\_JZ_`:     "_[PERSON_YZRFNFC8HK_JZ]_",
		"_[PERSON_YZRFNFC8HK_JZ]_":     "_[PERSON_YZRFNFC8HK_JZ]_",
		"PERSON_YZRFNFC8HK_JZ_old":     "PERSON_YZRFNFC8HK_JZ_old",
		"_card_statements_":            "_card_statements_",
	} {
		if got := vault.Mend(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
