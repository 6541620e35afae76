// Package names finds personal names in Russian text and gives their normal spelling.
//
// By grammar alone it finds a given name with a patronymic, and a surname with
// two initials, in any order, case ending and letter case; the surname need not
// be known. Asked to guess, it adds what a dictionary, a word's ending and its
// neighbours suggest. A guess leaves a lone name that is also an ordinary word or
// a town, and may take a firm or a product that is named after a person.
package names

import (
	"zavesa/internal/pii/lex"
	"zavesa/internal/pii/names/dict"
)

// A Form is the evidence on which a name was found.
type Form uint8

// The forms of a name, the surest first.
const (
	None     Form = iota
	Full          // a given name and a patronymic, with or without a surname
	Initials      // a surname and two initials
	Known         // a name from the dictionary, with its neighbours
	Suffixed      // an unknown word that ends as surnames do
	Context       // a word that its neighbours show to be a name
	Latin         // a name in Latin letters
)

// A Name is one find, in byte offsets of the text.
type Name struct {
	Start, End int
	Form       Form
}

// A finder walks over a text once. Each rule reads a few items around one word.
type finder struct {
	text string
	// pending is the last find, which the next may still overlap.
	pending Name
	// guessed is the offset up to which words have been weighed.
	guessed int
	recent  recentNames
}

// Find reports, in order, the names that have a word starting between the two
// offsets. It allocates nothing for a text without names.
func Find(text string, from, to int, guess bool, found func(Name)) {
	f := finder{text: text}
	introduced := false
	for it := lex.Next(text, from); it.Start < to; it = lex.Next(text, it.End) {
		if it.Kind != lex.Word || it.Len() > longestWord {
			continue
		}
		word := it.In(text)
		var ending trait
		if len(word) <= len("И\u0306") {
			if name := atShortWord(text, it); name.Form != None {
				f.add(name, found)
			}
		} else if ending = endings.ByEnd(word); ending&patronymicEnding != 0 {
			f.add(atPatronymic(text, it, ending), found)
		}
		if guess && it.Start >= f.guessed && (introduced || mayBeName(word, ending)) {
			f.add(f.guess(it), found)
		}
		introduced = ending&introduction != 0 && words.ByStart(word)&(introduction|address) != 0
	}
	if f.pending.Form != None {
		found(f.pending)
	}
}

func atShortWord(text string, word lex.Item) Name {
	if !isCyrillic(word.In(text)) {
		return Name{}
	}
	rest := text[word.End:]
	if len(rest) > 1 && (rest[0] == '.' || rest[:2] == " .") && isInitial(word.In(text)) {
		return atInitial(text, word)
	}
	if startsSmall(word.In(text)) && (word.Len() == len("и") || dict.Find(word.In(text)).Has(dict.Function)) {
		return Name{}
	}
	return atBareInitials(text, word)
}

// mayBeName turns away most words in lower case at little cost.
func mayBeName(word string, ending trait) bool {
	switch {
	case len(word) <= len("я"):
		return false
	case !startsSmall(word):
		return true
	case !isCyrillic(word):
		return len(word) > 3 && (latinWords.Find(word)&(foreignGiven|slavicEnding) != 0 || dict.FindLatinName(word) != 0)
	case len(word) <= len("на"):
		return false
	}
	return dict.FindName(word) != 0 || ending&(surnameEnding|masculine|feminine) != 0 && dict.Find(word)&^dict.OfMany&^dict.Surname == 0
}

// startsSmall knows Russian and English letters only.
func startsSmall(word string) bool {
	return word[0]-'a' < 26 || word[0] == 0xD1 || word[0] == 0xD0 && len(word) > 1 && word[1] >= 0xB0
}

// add joins finds that overlap, under the surer form.
func (f *finder) add(name Name, found func(Name)) {
	switch last := f.pending; {
	case name.Form == None:
	case last.Form == None:
		f.pending = name
	case name.Start < last.End:
		f.pending = Name{min(last.Start, name.Start), max(last.End, name.End), min(last.Form, name.Form)}
	default:
		found(last)
		f.pending = name
	}
}
