package upstream

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var latin = map[rune]string{
	'а': "a", 'б': "b", 'в': "v", 'г': "g", 'д': "d", 'е': "e", 'ё': "yo", 'ж': "zh", 'з': "z", 'и': "i", 'й': "y",
	'к': "k", 'л': "l", 'м': "m", 'н': "n", 'о': "o", 'п': "p", 'р': "r", 'с': "s", 'т': "t", 'у': "u", 'ф': "f",
	'х': "kh", 'ц': "ts", 'ч': "ch", 'ш': "sh", 'щ': "shch", 'ъ': "", 'ы': "y", 'ь': "", 'э': "e", 'ю': "yu", 'я': "ya",
	'і': "i", 'ї': "yi", 'є': "ye", 'ґ': "g", 'ў': "u",
}

// SafeName spells a name with [a-zA-Z0-9_-] alone, which every client accepts. It is never empty.
func SafeName(name string) string {
	var safe strings.Builder
	for _, r := range norm.NFC.String(name) {
		letters, cyrillic := latin[unicode.ToLower(r)]
		switch {
		case cyrillic && letters != "" && unicode.IsUpper(r):
			safe.WriteString(strings.ToUpper(letters[:1]) + letters[1:])
		case cyrillic:
			safe.WriteString(letters)
		case r == '-' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			safe.WriteRune(r)
		default:
			safe.WriteByte('_')
		}
	}
	if safe.Len() == 0 {
		return "tool"
	}
	return safe.String()
}

const suffixLength = 1 + 8

// SafeNames maps each name to a safe one of at most n characters, and no two to the same; the order
// of names does not matter. A name that is safe already keeps itself. One that is too long, or would
// be spelled like another, ends with a hash of the original. An n below 9 counts as 9.
func SafeNames(names []string, n int) map[string]string {
	n = max(n, suffixLength)
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	claims := map[string]int{}
	for _, name := range names {
		claims[SafeName(name)]++
	}
	given := make(map[string]string, len(names))
	for _, name := range names {
		safe := SafeName(name)
		if len(safe) > n || safe != name && claims[safe] > 1 {
			stem := safe[:min(len(safe), n-suffixLength)]
			for sum := sha256.Sum256([]byte(name)); claims[safe] > 0; sum = sha256.Sum256(sum[:]) {
				safe = stem + "_" + hex.EncodeToString(sum[:suffixLength/2])
			}
			claims[safe]++
		}
		given[name] = safe
	}
	return given
}
