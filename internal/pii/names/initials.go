package names

import (
	"zavesa/internal/pii/lex"
	"zavesa/internal/pii/names/dict"
)

// atInitial reads «И.О.» from its first letter, and then looks for the surname on both sides.
func atInitial(text string, first lex.Item) Name {
	second := lex.Next(text, lex.Next(text, first.End).End)
	a, b := first.In(text), second.In(text)
	if second.Kind != lex.Word || !isInitial(a) || !isInitial(b) || lex.CaseOf(a) != lex.CaseOf(b) {
		return Name{}
	}
	end := second.End
	if dot := lex.Next(text, end); dot.Is('.') && (dot.Start == end || text[first.End] != '.') {
		end = dot.End
	} else if second.Start > first.End+1 && lex.Next(text, end).Kind == lex.Word {
		return Name{} // a sentence ends in a letter, and the next starts with «В» or «И»
	}
	small, shortened := lex.CaseOf(a) == lex.Lower, words.ByStart(a+b)&shorthand != 0
	if small && shortened {
		return Name{}
	}
	before, after := partBefore(text, first.Start), partAfter(text, end)
	left, right := initialledScore(before, small), initialledScore(after, small)
	if shortened && after.isOrdinary() && left < likely {
		return Name{} // И.О. директора
	}
	if right == possible && end == second.End {
		right = unlikely
	}
	name := Name{Start: first.Start, End: end, Form: Initials}
	switch {
	case left > right || left > unlikely && left == right && !followsInitials(text, before):
		name.Start = before.Start
	case right > unlikely:
		name.End = after.End
	default:
		return Name{}
	}
	if namesAPlace(text, name.Start) {
		return Name{}
	}
	return name
}

// atBareInitials reads «ИО» or «И О». With no dots to show initials, the surname must be beyond doubt.
func atBareInitials(text string, first lex.Item) Name {
	letters, end := first.In(text), first.End
	small := lex.CaseOf(letters) == lex.Lower
	switch {
	case isInitial(letters) && !small:
		second := lex.Next(text, end)
		if second.Is('_') {
			second = lex.After(text, second.End)
		}
		if !isInitial(second.In(text)) || lex.CaseOf(second.In(text)) != lex.Upper {
			return Name{}
		}
		end = second.End
	case len(letters) != len("ИО") || !isInitial(letters[:2]) || !isInitial(letters[2:]) || lex.CaseOf(letters) == lex.Title,
		small && dict.Find(letters).Has(dict.Function|dict.Other|dict.Verb):
		return Name{}
	}
	next := lex.After(text, end)
	if next.Kind == lex.Digits || next.Is('-') {
		return Name{}
	}
	isWord := dict.Find(letters).Has(dict.Function)
	name := Name{Start: first.Start, End: end, Form: Initials}
	if before := partBefore(text, first.Start); (isPlainSurname(before) || isPluralSurname(text, before, end)) &&
		(!small || before.style() == lex.Lower) {
		if isWord && before.style() == lex.Upper && lex.Next(text, end).Alnum() && end == first.End {
			return Name{} // ИВАНОВУ ПО СЧЕТУ
		}
		name.Start = before.Start
	} else if after := partAfter(text, end); !small && isPlainSurname(after) && after.style() != lex.Lower &&
		words.ByStart(letters)&abbreviation == 0 && (!isWord || after.style() == lex.Title) {
		name.End = after.End
	} else {
		return Name{}
	}
	if namesAPlace(text, name.Start) {
		return Name{}
	}
	return name
}

// isPluralSurname tells «принял Ручьёв ГИ» from «Остатков НЗ нет».
func isPluralSurname(text string, p part, end int) bool {
	return p.exists() && !p.apart && p.style() == lex.Title && p.facts()&^dict.Other == dict.OfMany && possessives.ByEnd(p.text) != 0 &&
		!p.isOrdinary() && (lex.Prev(text, p.Start).Kind == lex.Word || !lex.Next(text, end).Alnum())
}

func isPlainSurname(p part) bool {
	if !p.exists() || p.apart {
		return false
	}
	facts := p.facts()
	if facts == 0 || facts == dict.Other && possessives.ByEnd(p.text) != 0 && !p.isOrdinary() {
		return p.style() != lex.Lower && p.looksLikeSurname() && !isCamelCase(p.text) || endsLikeIvanov(p.text)
	}
	return facts.Has(dict.Surname) && (!facts.Has(dict.Ordinary) || facts.Has(dict.OfMany) && p.is(surnameEnding)) && !p.isOrdinary()
}

func isInitial(word string) bool {
	return len(word) <= len("И\u0306") && isCyrillic(word) && lex.Letters(word) == 1 && words.ByStart(word)&neverInitial == 0
}

func initialledScore(p part, smallInitials bool) score {
	switch {
	case !p.exists() || !isCyrillic(p.text) || p.isOrdinary() || lex.Letters(p.text) < 2:
		return unlikely
	case p.looksLikeSurname() && (smallInitials || p.style() != lex.Lower):
		return likely
	case p.looksLikeSurname() && !p.apart:
		return possible
	case smallInitials || p.style() == lex.Lower || p.apart || p.hasOrdinaryEnding() || p.cannotBeSurname():
		return unlikely
	}
	return possible
}

// followsInitials tells the first surname in «А.Б. Иванов В.Г. Петров».
func followsInitials(text string, surname part) bool {
	dot := lex.Prev(text, surname.Start)
	letter := lex.Before(text, dot.Start)
	if !dot.Is('.') || !isInitial(letter.In(text)) {
		return false
	}
	dot = lex.Prev(text, letter.Start)
	letter = lex.Before(text, dot.Start)
	return dot.Is('.') && initialledScore(partBefore(text, letter.Start), false) < likely
}
