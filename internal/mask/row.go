package mask

import (
	"strconv"
	"strings"

	"zavesa/internal/fields"
)

// A row is a JSON object. Its members are read ahead at most once, and only if a rule asks.
type row struct {
	cursor *cursor
	start  int
	// owner is the row whose tabular section holds this one.
	owner *row

	facts    fields.Facts
	hasFacts bool
	types    map[string]string
	hasTypes bool
	// names are the keys in use, once one of them is masked.
	names   map[string]bool
	renamed int
}

// Facts implements [fields.Row].
func (r *row) Facts() *fields.Facts {
	if !r.hasFacts {
		r.hasFacts = true
		for name, at := range r.cursor.members(r.start) {
			if !r.cursor.isContainer(at) && r.cursor.doc[at] != 'n' {
				r.facts.Observe(name, r.cursor.scalar(at))
			}
		}
		if r.owner != nil {
			r.facts.Within(r.owner.Facts())
		}
	}
	return &r.facts
}

// declared gives the X_Type of a composite property, or "".
func (r *row) declared(property string) string {
	if !r.hasTypes {
		r.hasTypes = true
		for name, at := range r.cursor.members(r.start) {
			if composite, ok := strings.CutSuffix(name, "_Type"); ok && r.cursor.doc[at] == '"' {
				if r.types == nil {
					r.types = map[string]string{}
				}
				r.types[composite] = r.cursor.scalar(at)
			}
		}
	}
	return r.types[property]
}

// distinguish gives the suffix, as a rule none, that keeps a masked key apart from the other keys.
func (r *row) distinguish(masked string) string {
	if r.names == nil {
		r.names = map[string]bool{}
		for name := range r.cursor.members(r.start) {
			r.names[name] = true
		}
	}
	suffix := ""
	for r.names[masked+suffix] {
		r.renamed++
		suffix = " #" + strconv.Itoa(r.renamed+1)
	}
	r.names[masked+suffix] = true
	return suffix
}
