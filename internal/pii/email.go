package pii

import (
	"strings"
	"unicode/utf8"

	"zavesa/internal/pii/lex"
)

var ruleEmail = &rule{id: "email", typ: Email}

// maxEmailItems bounds the words, digit groups and marks on either side of the @.
const maxEmailItems = 64

// spacedDot is how recognised speech and scans write a dot.
const spacedDot = " . "

func isLatinWord(text string, it lex.Item) bool {
	return it.Kind == lex.Word && text[it.Start] < utf8.RuneSelf
}

func (p *pass) email(sign lex.Item) hit {
	start, end := p.mailboxStart(sign.Start), p.domainEnd(sign.End)
	// OData hangs annotations on a field's name: Владелец@odata.bind.
	if start == sign.Start || end == sign.End || strings.HasPrefix(p.text[sign.End:], "odata.") {
		return hit{}
	}
	return hit{start, end, ruleEmail}
}

func (p *pass) mailboxStart(at int) int {
	start := at
	for range maxEmailItems {
		it := lex.Before(p.text, at)
		if strings.HasSuffix(p.text[:at], spacedDot) && isLatinWord(p.text, lex.Prev(p.text, at-len(spacedDot))) {
			at -= len(spacedDot)
			continue
		}
		if it.Alnum() {
			start = it.Start
		} else if !strings.ContainsRune("._-+%", it.Rune) {
			break
		}
		at = it.Start
	}
	return start
}

// domainEnd finds the end of the last label that can be a top-level domain.
func (p *pass) domainEnd(at int) int {
	end, last := at, lex.Item{}
	for range maxEmailItems {
		it := lex.After(p.text, at)
		if last.Alnum() && strings.HasPrefix(p.text[at:], spacedDot) && end < at {
			it = lex.Item{End: at + len(spacedDot), Kind: lex.Mark, Rune: '.'}
		}
		if !it.Alnum() && (last.Kind == lex.Edge || !strings.ContainsRune(".-_", it.Rune)) {
			break
		}
		if it.Kind == lex.Word && last.Is('.') && lex.Letters(it.In(p.text)) > 1 {
			end = it.End
		}
		at, last = it.End, it
	}
	return end
}
