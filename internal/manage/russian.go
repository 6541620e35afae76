package manage

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Russian words any error of this package for a person. Of one that is no refusal it tells nothing.
//
// A reason from another package arrives as finished text, so a message is
// matched against the formats that make them, and what filled a verb is translated in turn.
func Russian(err error) string {
	refusal, ok := errors.AsType[*Error](err)
	if !ok || refusal == nil {
		return "Внутренняя ошибка шлюза: причина записана в его журнал работы."
	}
	text, known := translate(refusal.Message)
	if !known && !cyrillic.MatchString(text) {
		text = "действие не выполнено: " + text
	}
	if first, size := utf8.DecodeRuneInString(text); unicode.Is(unicode.Cyrillic, first) {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return strings.TrimRight(text, ". ") + "."
}

var (
	verb     = regexp.MustCompile(`%[sdvqw]`)
	cyrillic = regexp.MustCompile(`\p{Cyrillic}`)
)

// catalog holds, by its English format, a Russian one with a %s for each verb.
var catalog = func() map[string]string {
	all := map[string]string{}
	for _, pair := range slices.Concat(russianPeople, russianSettings, russianReasons) {
		all[pair[0]] = pair[1]
	}
	return all
}()

type translation struct {
	english *regexp.Regexp
	russian string
	words   int
}

// translations go from the wordiest down, so that the most exact one matches first.
var translations = sync.OnceValue(func() (all []translation) {
	for format, russian := range catalog {
		if verb.MatchString(format) {
			pattern := verb.ReplaceAllLiteralString(regexp.QuoteMeta(format), "(.*?)")
			all = append(all, translation{regexp.MustCompile("(?s)^" + pattern + "$"), russian, len(verb.ReplaceAllString(format, ""))})
		}
	}
	slices.SortFunc(all, func(a, b translation) int { return cmp.Or(b.words-a.words, cmp.Compare(a.russian, b.russian)) })
	return all
})

func translate(english string) (russian string, known bool) {
	if russian, known := catalog[english]; known {
		return russian, true
	}
	for _, t := range translations() {
		if match := t.english.FindStringSubmatch(english); match != nil {
			args := make([]any, len(match)-1)
			for i, arg := range match[1:] {
				args[i], _ = translate(arg)
			}
			return fmt.Sprintf(t.russian, args...), true
		}
	}
	return english, false
}
