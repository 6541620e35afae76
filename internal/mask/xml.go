package mask

import (
	"slices"
	"strings"
)

// An element is one that is still open.
type element struct {
	node
	tag string
}

// xml masks the element that starts at start, and gives its end, or start if there is none.
// It reads broken XML and HTML as far as they go, and changes no markup.
func (r *reader) xml(start int) int {
	if !r.opensXML(start) {
		return start
	}
	t, _ := r.tagAt(start)
	open, at := []element{{}, r.opened(t)}, t.end
	for more := r.hasContent(t); more && len(open) > 1 && at < len(r.text) && !r.stopped(); {
		open, at = r.content(open, at)
	}
	root := r.closeTo(open, 1)[0].children[0]
	if root.form == group && root.entity == "" && r.root.table.entity != "" && !r.isField(r.root.table, root.name) {
		root.entity = r.root.table.entity
	}
	r.node(&node{form: group, children: []node{root}}, r.root)
	return at
}

// markup is what stands among elements and is none.
var markup = [...]struct {
	open, close string
	coding      *coding
	name        string
}{{"<![CDATA[", "]]>", xmlData, textName}, {"<!--", "-->", nil, ""}, {"<?", "?>", nil, ""}}

// content reads the next text, tag or comment of the innermost open element.
func (r *reader) content(open []element, at int) (_ []element, end int) {
	top := &open[len(open)-1]
	for _, m := range markup {
		if rest, ok := strings.CutPrefix(r.text[at:], m.open); ok {
			inside, after, _ := strings.Cut(rest, m.close)
			top.add(r.leafAt(at+len(m.open), at+len(m.open)+len(inside), m.coding), m.name)
			return open, len(r.text) - len(after)
		}
	}
	if r.text[at] == '<' {
		if t, ok := r.tagAt(at); ok {
			return r.follow(open, t), t.end
		}
	}
	end = len(r.text)
	if skip := strings.IndexByte(r.text[at+1:], '<'); skip >= 0 {
		end = at + 1 + skip
	}
	top.add(r.leafAt(at, end, xmlText), textName)
	return open, end
}

func (e *element) add(text node, name string) {
	if text.name = name; name == "" {
		text.form = unclassed
	} else if e.value == "" {
		e.value = text.value
	}
	if text.start < text.end {
		e.children = append(e.children, text)
	}
}

func (r *reader) follow(open []element, t tag) []element {
	if t.closing {
		depth := len(open) - 1
		for depth > 0 && open[depth].tag != t.name {
			depth--
		}
		top := &open[len(open)-1]
		if top.children = r.appendName(top.children, t.name, t.nameStart); depth == 0 {
			return open
		}
		return r.closeTo(open, depth)
	}
	// Past the limit, elements are read side by side: each still classes its own text.
	open = append(r.closeTo(open, MaxDepth), r.opened(t))
	if t.empty || voidTags[t.name] {
		return r.closeTo(open, len(open)-1)
	}
	return open
}

func (r *reader) opened(t tag) element {
	e := element{tag: t.name, node: node{form: group, name: localName(t.name)}}
	e.children = append(r.appendName(nil, t.name, t.nameStart), t.attributes...)
	for i := range e.children {
		a := &e.children[i]
		if prefix, _, _ := strings.Cut(a.name, ":"); slices.Contains(schemaPrefixes, prefix) {
			a.form = unclassed
		}
		a.name = localName(a.name)
	}
	return e
}

// schemaPrefixes start the attributes that describe markup and hold no data.
var schemaPrefixes = []string{"xmlns", "xml", "xsi", "m"}

// closeTo closes elements until only so many are open.
func (r *reader) closeTo(open []element, depth int) []element {
	for len(open) > depth {
		n := open[len(open)-1].node
		open = open[:len(open)-1]
		r.interpret(&n)
		parent := &open[len(open)-1]
		if count := len(parent.children); count > 0 && parent.children[count-1].name == n.name {
			parent.children[count-1].list, n.list = true, true
		}
		if parent.value == "" && n.name == textName {
			parent.value = n.value
		}
		parent.children = append(parent.children, n)
	}
	return open
}
