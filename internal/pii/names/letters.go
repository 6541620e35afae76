package names

import "zavesa/internal/pii/lex"

// initialsAfter gives the end and the number of the capital letters that follow a name.
func (f *finder) initialsAfter(c *chain) (end, count int) {
	end = c.End
	for count < 2 && (c.surnames == 0 || c.givens == 0) {
		letter := lex.Next(f.text, end)
		if !isCapitalLetter(letter.In(f.text)) {
			break
		}
		next := lex.Next(f.text, letter.End)
		switch {
		case next.Is('.'):
			end = next.End
		case next.Kind == lex.Edge || next.Is(',') || next.Is('\n'):
			end = letter.End
		default:
			return end, count
		}
		count++
	}
	return end, count
}

// initialBefore gives the start of the capital letter and dot that precede the offset, or the offset.
func (f *finder) initialBefore(at int) int {
	dot := lex.Prev(f.text, at)
	if !dot.Is('.') {
		return at
	}
	letter := lex.Prev(f.text, dot.Start)
	if text := letter.In(f.text); letter.Start < f.pending.End && f.pending.End <= at || !isCapitalLetter(text) && text != "Дж" ||
		lex.Before(f.text, letter.Start).Kind == lex.Digits {
		return at
	}
	return letter.Start
}

func isCapitalLetter(text string) bool {
	return len(text) == 1 && text[0]-'A' < 26 || isInitial(text) && !startsSmall(text)
}
