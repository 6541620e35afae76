package mask

import "strings"

// TOON writes rows as a list when they differ in their names or hold an object:
//
//	[1]:
//	  - А:
//	      _objectRef: true
//	    Б: 1

const itemMark = "- "

// indentAt gives the offset of the first character of a line.
func (t *result) indentAt(start int) int {
	return len(t.text) - len(strings.TrimLeft(t.text[start:], " "))
}

// opensItem reports whether the line starts an object in a list.
func (t *result) opensItem(start int) bool {
	first := t.indentAt(start)
	if !strings.HasPrefix(t.text[first:], itemMark) {
		return false
	}
	_, _, ok := t.toonMember(first + len(itemMark))
	return ok
}

// toonMember reads `name: value`. A member with no value is a group, still empty.
func (t *result) toonMember(at int) (n node, next int, ok bool) {
	end, next := t.line(at)
	key, colon := t.scalarAt(at, end, ":")
	switch {
	case colon >= end || key.value == "":
		return n, 0, false
	case isBlank(t.text[colon+1 : end]):
		return node{name: key.value, form: group, start: colon, end: end}, next, true
	}
	cells := t.toonCells(nil, colon+1, end, '\n')
	n = cells[0]
	n.name = key.value
	return n, next, len(cells) == 1
}

// toonMembers reads the members that stand in one column, the first of them at an offset.
func (t *result) toonMembers(at, column int, mayNest bool) (members []node, next int, ok bool) {
	for !t.stopped() {
		var n node
		if n, next, ok = t.toonMember(at); !ok {
			break
		}
		if at = t.indentAt(next); n.form == group && mayNest && at-next > column {
			if n.children, next, ok = t.toonMembers(at, at-next, false); !ok {
				break
			}
			at = t.indentAt(next)
		}
		if members = append(members, n); at-next != column || at == len(t.text) {
			return members, next, at-next < column || at == len(t.text)
		}
	}
	return nil, 0, false
}

func (t *result) toonItems(start int, h toonHeader) (next int, ok bool) {
	end, next := t.line(start)
	if !t.gap(start, end) {
		return 0, false
	}
	for range h.count {
		first := t.indentAt(next)
		if first-next <= h.indent || !strings.HasPrefix(t.text[first:], itemMark) {
			return 0, false
		}
		var cells []node
		if cells, next, ok = t.toonMembers(first+len(itemMark), first+len(itemMark)-next, true); !ok {
			return 0, false
		}
		names := make([]string, len(cells))
		for i := range cells {
			names[i] = cells[i].name
		}
		if columns, ok := t.layout.Match(names, true); !ok || !t.row(columns, cells) {
			return 0, false
		}
	}
	t.done = next
	return next, t.endsArray(next, h)
}
