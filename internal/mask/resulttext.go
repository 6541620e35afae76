package mask

import (
	"slices"
	"strings"
)

// tables reads a text that is not JSON.
func (t *result) tables() bool {
	opening := true
	for at := len(t.text) - len(strings.TrimPrefix(t.text, "\uFEFF")); at < len(t.text) && !t.stopped(); {
		end, next := t.line(at)
		line, ok := t.text[at:end], true
		h, isTOON := t.toonHeader(at)
		switch {
		case t.isMarkdownHeader(at):
			next, ok = t.markdownRows(at)
		case isTOON:
			next, ok = t.toonRows(at, h)
		case isBlank(line) || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "```"):
			at = next
			continue
		case t.done > 0 && t.nextPipe(at, end) < end:
			return false // the rest of a row that was read too short
		case opening:
			next, ok = t.csvRows(at)
		}
		if !ok {
			return false
		}
		at, opening = next, false
	}
	if t.done > 0 || t.off {
		return t.gap(len(t.text), len(t.text))
	}
	t.shapes(t.text, nesting{})
	return !t.holdsRows(t.text)
}

// gap scans the text before a range, and leaves the range to the caller.
func (t *result) gap(start, end int) bool {
	if t.holdsRows(t.text[t.done:start]) {
		return false
	}
	if t.off {
		t.done = start
	}
	t.claim(start, end)
	return true
}

func valuesOf(cells []node) []string {
	values := make([]string, len(cells))
	for i := range cells {
		values[i] = cells[i].value
	}
	return values
}

// markdownRows counts pipes and ignores line breaks, which a cell may hold.
func (t *result) markdownRows(start int) (next int, ok bool) {
	end, next := t.line(start)
	_, next = t.line(next)
	columns, ok := t.layout.Match(valuesOf(t.pipeCells(nil, start, end)), false)
	if !ok || !t.startsWithPipe(start) || !t.gap(start, next) {
		return 0, false
	}
	var cells []node
	for next < len(t.text) && t.startsWithPipe(next) && !t.stopped() {
		pipe := t.firstMark(next)
		for range columns {
			if pipe = t.nextPipe(pipe+1, len(t.text)); pipe == len(t.text) {
				return 0, false
			}
		}
		cells = t.pipeCells(cells[:0], next, pipe+1)
		if end, next = t.line(pipe); !isBlank(t.text[pipe+1:end]) || !t.row(columns, cells) {
			return 0, false
		}
	}
	t.done = next
	return next, true
}

func (t *result) toonRows(start int, h toonHeader) (next int, ok bool) {
	end, next := t.line(start)
	if h.namesStart == 0 {
		if h.count > 0 && !isRemark(h.key) && partOf(h.key)&listsColumns == 0 && isBlank(t.text[h.end:end]) && t.opensItem(next) {
			return t.toonItems(start, h)
		}
		return next, h.count == 0 || !t.layout.Guards("") || isRemark(h.key)
	}
	columns, ok := t.layout.Match(valuesOf(t.toonCells(nil, h.namesStart, h.namesEnd, h.separator)), false)
	if !ok || h.keyed || !t.gap(start, end) {
		return 0, false
	}
	var cells []node
	for range h.count {
		first := len(t.text) - len(strings.TrimLeft(t.text[next:], " "))
		if first-next <= h.indent || t.stopped() {
			return 0, false
		}
		end, next = t.line(first)
		if cells = t.toonCells(cells[:0], first, end, h.separator); !t.row(columns, cells) {
			return 0, false
		}
	}
	t.done = next
	return next, t.endsArray(next, h)
}

// endsArray lets only another member follow: anything else is a row that the header did not count.
func (t *result) endsArray(next int, h toonHeader) bool {
	after := t.skipSpace(next, len(t.text))
	end, _ := t.line(after)
	_, _, isMember := t.labelAt(after, end)
	_, isTable := t.toonHeader(after)
	indent := after - strings.LastIndexAny(t.text[:after], "\r\n") - 1
	return after == len(t.text) || indent <= h.indent && (isMember || isTable || t.text[after] == '`')
}

// csvRows reads the rest of the text as CSV, if its first line is a header.
func (t *result) csvRows(start int) (next int, ok bool) {
	end, next := t.line(start)
	separator := byte('\n')
	if i := strings.IndexAny(t.text[start:end], ",;\t"); i >= 0 {
		separator = t.text[start+i]
	}
	cells, rows := t.csvCells(nil, start, separator)
	names := valuesOf(cells)
	if slices.ContainsFunc(names, func(name string) bool { return !isLabel(name) || strings.ContainsAny(name, " .") }) {
		return next, true
	}
	columns, ok := t.layout.Match(names, false)
	if !ok {
		return next, len(names) == 1 || t.widthBelow(rows, separator) != len(names)
	}
	if !t.gap(start, rows) {
		return 0, false
	}
	for next = rows; next < len(t.text) && strings.TrimSpace(t.text[next:]) != "```" && !t.stopped(); {
		cells, next = t.csvCells(cells[:0], next, separator)
		if filled(cells) > 0 && !t.row(columns, cells) {
			return 0, false
		}
	}
	t.done = next
	return next, true
}
