package pii

import "zavesa/internal/pii/lex"

// placesStart reads back over the town, district, region and postcode, where they are marked as such.
func (p *pass) placesStart(start int) int {
	for range maxPlaces {
		it := p.beforeComma(start)
		if it.Is('.') && p.anchorOf(p.prev(it))&anchorPlace != 0 {
			it = p.prev(it)
		}
		district := p.is(it, "н", "он") && p.prev(it).Is('-') && p.is(p.prev(p.prev(it)), "р")
		if district {
			it = p.prev(p.prev(it))
		}
		switch {
		case it.Kind == lex.Digits && it.Len() == 6 && p.prev(it).Kind != lex.Digits:
			return it.Start
		case it.Kind != lex.Word:
			return start
		case district, p.anchorOf(it)&anchorPlace != 0:
			name, proper := p.nameBefore(it)
			if !proper {
				return start
			}
			start = name
		default:
			name, _ := p.nameBefore(lex.Item{Start: it.End})
			marked := p.markedStart(name)
			if marked == name {
				return start
			}
			start = marked
		}
	}
	return start
}

// markedStart takes in the word such as «дер.» before a settlement's name.
func (p *pass) markedStart(name int) int {
	marker := lex.Prev(p.text, name)
	if marker.Is('.') {
		marker = p.prev(marker)
	}
	if p.anchorOf(marker)&anchorPlace != 0 {
		return marker.Start
	}
	return name
}

const maxPlaceItems = 16

// placeEnd reads a settlement with its district and region. It gives 0 if none is named.
func (p *pass) placeEnd(it lex.Item) (end int) {
	for range maxPlaceItems {
		next := p.next(it)
		switch marker := p.anchorOf(it)&anchorPlace != 0; {
		case marker && (end == 0 || p.prev(it).Is(',') || it.Len() <= len("г")):
			next = p.pastDot(it)
		case marker, p.capitalised(it) && p.cueOf(it) == 0:
			end = it.End
		case p.is(it, "р") && next.Is('-') && end > 0: // р-н
			end = it.End
		case it.Is('-') && it.Start == end && next.Start == it.End && next.Kind == lex.Word:
			end, next = next.End, p.next(next)
		case it.Is(',') && end > 0 && (p.anchorOf(next)|p.anchorOf(p.next(next)))&anchorPlace != 0:
		default:
			return end
		}
		it = next
	}
	return end
}
