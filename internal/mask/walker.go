package mask

import (
	"strings"

	"zavesa/internal/fields"
)

// A walker makes the edits of one valid JSON document.
type walker struct {
	*pass
	cursor
	path []string
}

// A place is where in a document a value stands.
type place struct {
	// table is the entity of the row that holds the value or, with no row, of the value itself.
	table *table
	row   *row
	class fields.Class
	// inRows is set where Source.Omit applies.
	inRows bool
	// list is set for an element of an array.
	list bool
	nesting
}

// nesting is what a value inherits even through a string that holds JSON.
type nesting struct {
	// strings counts the strings around the document.
	strings  int
	textOnly bool
}

// root walks a top-level value and gives its end.
func (w *walker) root(at int) int {
	here := place{table: w.table(w.src.Entity), inRows: true, nesting: nesting{textOnly: w.src.TextOnly}}
	if w.doc[at] != '{' {
		return w.walk(at, here)
	}
	for name, value := range w.members(at) {
		if name == "odata.metadata" && w.src.Entity == "" && w.doc[value] == '"' {
			here.table = w.table(entityOfMetadataURL(w.scalar(value)))
		}
		if w.holdsRows(name, value) {
			envelope := place{table: w.table(""), nesting: nesting{textOnly: w.src.TextOnly || w.src.Entity != ""}}
			return w.object(at, envelope, nil, &here)
		}
	}
	return w.walk(at, here)
}

func (w *walker) holdsRows(name string, value int) bool {
	return (name == "value" || name == "rows") && w.isContainer(value)
}

// entityOfMetadataURL reads the set out of "…/$metadata#Catalog_Склады/@Element".
func entityOfMetadataURL(url string) string {
	_, fragment, _ := strings.Cut(url, "#")
	fragment = strings.TrimPrefix(strings.TrimPrefix(fragment, "Collection("), "StandardODATA.")
	if end := strings.IndexAny(fragment, "/()&"); end >= 0 {
		fragment = fragment[:end]
	}
	if !strings.Contains(fragment, "_") || len(fragment) > longestName {
		return ""
	}
	return fragment
}

// walk masks the value that starts at start and gives its end.
func (w *walker) walk(start int, here place) int {
	if w.stopped() {
		return w.end(start)
	}
	switch w.doc[start] {
	case '{':
		var owner *row
		if here.row != nil && !here.textOnly {
			ref := reference{here.class.Property, here.row.declared(here.class.Property), here.list}
			inner := w.nestedIn(here.table, ref)
			if here.table = inner.table; inner.section {
				owner = here.row
			}
		}
		return w.object(start, here, owner, nil)
	case '[':
		here.list = true
		at := w.space(start + 1)
		for w.doc[at] != ']' {
			at = w.next(w.walk(at, here))
		}
		return at + 1
	case 't', 'f', 'n':
		return w.end(start)
	}
	end := w.end(start)
	if !w.isOff() {
		w.leaf(start, end, here)
	}
	return end
}

// object walks an object of here.table. If rows is not nil, the object is their envelope.
func (w *walker) object(start int, here place, owner *row, rows *place) int {
	here.row, here.list = &row{cursor: &w.cursor, start: start, owner: owner}, false
	keptEnd := 0
	at := w.space(start + 1)
	for w.doc[at] != '}' {
		nameEnd := w.stringEnd(at)
		name, value := unquote(w.doc[at:nameEnd]), w.next(nameEnd)
		if rows != nil && w.holdsRows(name, value) {
			at = w.next(w.walk(value, *rows))
			continue
		}
		w.path = append(w.path, name)
		var end int
		if here.inRows && w.src.Omit != nil && w.src.Omit(w.path) {
			end = w.end(value)
			keptEnd = w.omit(at, end, keptEnd)
		} else {
			m := w.memberOf(here.table, name)
			if !w.isOff() && (!m.clean || len(w.src.Restored) > 0) {
				w.key(at, name, here.row)
			}
			here.class = m.class
			end = w.walk(value, here)
			keptEnd = end
		}
		w.path = w.path[:len(w.path)-1]
		at = w.next(end)
	}
	return at + 1
}

// omit cuts a member with one comma: the one before it if a member was kept
// there, and else the one after. It gives the new value of keptEnd.
func (w *walker) omit(start, end, keptEnd int) int {
	if keptEnd == 0 {
		w.edits = append(w.edits, edit{start: start, end: w.next(end)})
		return 0
	}
	w.edits = append(w.edits, edit{start: keptEnd, end: end})
	return end
}

func (w *walker) key(start int, name string, r *row) {
	first := len(w.edits)
	w.prose(name)
	if len(w.edits) == first {
		return
	}
	if suffix := r.distinguish(string(apply(name, w.edits[first:]))); suffix != "" {
		w.edits = append(w.edits, edit{len(name), len(name), suffix})
	}
	intoLiteral(w.edits[first:], w.doc, start)
}

// leaf masks a string or a number.
func (w *walker) leaf(start, end int, here place) {
	class := here.class
	var evidence fields.Row
	switch {
	case here.textOnly && class.Form == fields.Presentation:
		class = fields.Class{}
	case here.textOnly:
		class = fields.Class{Form: class.Form}
	case class.Form == fields.Presentation:
		class = w.presentedIn(here.table, class, here.row.declared(class.Property))
	case here.row != nil:
		evidence = here.row
	}
	first, raw := len(w.edits), w.doc[start:end]
	if raw[0] == '"' {
		w.value(unquote(raw), class, evidence, here.nesting)
		intoLiteral(w.edits[first:], w.doc, start)
		return
	}
	if w.number(raw, class, evidence); len(w.edits) > first {
		masked := string(apply(raw, w.edits[first:]))
		w.edits = append(w.edits[:first], edit{start, end, `"` + escape(masked) + `"`})
	}
}
