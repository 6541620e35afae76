package pii

import (
	"math/bits"
	"strconv"
	"strings"
	"time"

	"zavesa/internal/pii/lex"
)

var ruleBirthDate = &rule{id: "birthdate", typ: BirthDate, strictOnly: true}

// months gives each month the bit of its number.
var months = func() *lex.Lexicon[uint32] {
	lists := map[uint32]string{}
	for i, name := range strings.Fields(`янв//аря/арь фев//р/раля/раль мар//та/т апр//еля/ель ма/я/й июн//я/ь
		июл//я/ь авг//уста/уст сен//т/тября/тябрь окт//ября/ябрь ноя//б/бря/брь дек//абря/абрь`) {
		lists[1<<(i+1)] = name
	}
	return lex.NewLexicon(lists)
}()

type date struct {
	year, month, day int
	end              int
}

func isYear(digits string) bool {
	return len(digits) == 4 && (strings.HasPrefix(digits, "19") || strings.HasPrefix(digits, "20"))
}

// readDate reads 07.03.1988, 7/3/88, 1988-03-07 or «7» марта 1988 from its first digits.
func readDate(text string, first lex.Item) (d date, ok bool) {
	field := func(after lex.Item) lex.Item {
		it := lex.Next(text, after.End)
		if strings.ContainsRune(`./-»"`, it.Rune) {
			return lex.Next(text, it.End)
		}
		return it
	}
	month := field(first)
	day, year := first, field(month)
	if first.Len() == 4 {
		day, year = year, first
	}
	if day.Kind != lex.Digits || year.Kind != lex.Digits || day.Len() > 2 || year.Len() != 2 && year.Len() != 4 {
		return date{}, false
	}
	d.end = max(day.End, year.End)
	d.day, _ = strconv.Atoi(day.In(text))
	d.year, _ = strconv.Atoi(year.In(text))
	if month.Kind == lex.Digits && month.Len() <= 2 {
		d.month, _ = strconv.Atoi(month.In(text))
	} else {
		d.month = bits.TrailingZeros32(months.ByStart(month.In(text)))
	}
	return d, 1 <= d.day && d.day <= 31 && 1 <= d.month && d.month <= 12
}

const midnight = "T00:00:00"

func (p *pass) birthDate(first lex.Item) hit {
	d, whole := readDate(p.text, first)
	if !whole {
		if d.end = first.End; !isYear(first.In(p.text)) {
			return hit{}
		}
	}
	if strings.HasPrefix(p.text[d.end:], midnight) {
		d.end += len(midnight)
	}
	if p.saysBorn(lex.Next(p.text, d.end)) {
		return hit{first.Start, d.end, ruleBirthDate}
	}
	if p.continues(lex.Before(p.text, first.Start), first) {
		return hit{}
	}
	if c := p.contextBefore(first.Start); c.near&cueBirth == 0 || c.near&(cueIssued|cuePaper) != 0 {
		return hit{}
	}
	return hit{first.Start, d.end, ruleBirthDate}
}

// saysBorn tells «г.р.», «г/р» and «года рождения».
func (p *pass) saysBorn(year lex.Item) bool {
	is := func(it lex.Item, word string) bool { return strings.EqualFold(it.In(p.text), word) }
	if !is(year, "г") && !is(year, "года") && !is(year, "год") {
		return is(year, "гр") && p.pastDot(year).Kind != lex.Word
	}
	next := p.pastDot(year)
	if next.Is('/') {
		next = p.next(next)
	}
	return is(next, "р") && !p.next(next).Is('/') || is(next, "рождения") || is(next, "рожд")
}

// normalDate gives a whole date as 1C writes it. A year of two digits has no century, so it is kept as it is.
func normalDate(value string) string {
	d, ok := readDate(value, lex.Next(strings.ReplaceAll(value, "«", "  "), 0))
	if !ok || d.year < 1000 {
		return value
	}
	switch strings.TrimSpace(value[d.end:]) {
	case "", midnight, midnight + "Z", "0:00:00", "00:00:00", "0:00", "00:00", "г", "г.", "года", "г.р.":
		if t := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC); t.Day() == d.day {
			return t.Format(time.DateOnly) + midnight
		}
	}
	return value
}
