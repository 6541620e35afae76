package search

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"zavesa/internal/odata"
	"zavesa/internal/odata/filter"
	"zavesa/internal/pii/names"
)

func wordsOf(text string) []string {
	return strings.FieldsFunc(odata.Fold(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// byWords matches an item if each word is a whole word of its name, in any case
// ending, or starts a word in the part of the name that is not hidden.
func (s *Search) byWords(ctx context.Context, set *odata.Set, fields []string, take func(odata.Object) error) error {
	longestWord := slices.MaxFunc(s.words, func(a, b string) int { return len(a) - len(b) })
	return s.each(ctx, set, narrowing(longestWord), fields, func(raw jsontext.Value, item odata.Object) error {
		open, _, err := s.check.OpenText(ctx, set, raw, "Description")
		if err != nil {
			return err
		}
		openWords, allWords := wordsOf(strings.Join(open, " ")), wordsOf(item.Text("Description"))
		if s.companiesOnly {
			allWords = openWords
		}
		for _, typed := range s.words {
			starts := func(word string) bool { return strings.HasPrefix(word, typed) && digitsOf(typed) == "" }
			declines := func(word string) bool { return slices.Contains(names.SurnameForms(word), typed) }
			if !slices.ContainsFunc(openWords, starts) && !slices.ContainsFunc(allWords, declines) {
				return nil
			}
		}
		return take(item)
	})
}

// narrowing finds every name with a form of the word: it drops the ending, and takes ё for е.
func narrowing(word string) filter.Expr {
	const longestEnding, leastStem = 3, 2
	letters := []rune(word)
	stem := string(letters[:min(len(letters), max(len(letters)-longestEnding, leastStem))])
	piece := slices.MaxFunc(strings.Split(stem, "е"), func(a, b string) int { return len(a) - len(b) })
	if piece == stem || utf8.RuneCountInString(piece) > leastStem {
		return contains("Description", piece)
	}
	return &filter.Call{Name: "like", Args: []filter.Expr{filter.Field("Description"), text("%" + strings.ReplaceAll(stem, "е", "[её]") + "%")}}
}
