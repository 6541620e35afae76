package onecsim

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"zavesa/internal/onecsim/table"
	"zavesa/internal/onecsim/wire"
)

// A call is one parsed OData request.
type call struct {
	method    string
	path      []segment
	options   map[string]string // $filter and the like
	arguments map[string]string // the rest of the query string, for a function
	format    wire.Format
}

// A segment is a name in the path, with what stood in brackets after it.
type segment struct {
	name, inside string
	brackets     bool
}

var knownOptions = []string{"$filter", "$select", "$expand", "$orderby", "$top", "$skip", "$inlinecount", "$format", "$allowedOnly", "allowedOnly"}

func (s *Server) serveOData(w http.ResponseWriter, r *http.Request) {
	c := &call{method: r.Method, options: map[string]string{}, arguments: map[string]string{}}
	var reply wire.Reply
	err := c.parse(r)
	if err == nil {
		reply, err = s.answer(c)
	}
	status := http.StatusOK
	if fault, ok := errors.AsType[*table.Fault](err); ok {
		status, reply = fault.Code.Status(), c.format.Fault(fault)
	}
	w.Header().Set("DataServiceVersion", "3.0")
	if reply.ContentType != "" {
		w.Header().Set("Content-Type", reply.ContentType)
	}
	w.WriteHeader(status)
	_, _ = w.Write(reply.Body) // fails only if the client has gone
}

func (c *call) parse(r *http.Request) error {
	prefix, path, _ := strings.Cut(r.URL.Path+"/", serviceRoot)
	c.format.Root = "http://" + r.Host + prefix + serviceRoot
	queryErr := c.parseQuery(r.URL.RawQuery)
	// The Accept header is ignored, as on some live bases.
	switch format := strings.ReplaceAll(c.options["$format"], " ", ""); format {
	case "", "atom", "xml", "application/atom+xml":
	case "json", "application/json", "json;odata=minimalmetadata", "application/json;odata=minimalmetadata":
		c.format.JSON = true
	case "json;odata=nometadata", "application/json;odata=nometadata":
		c.format.JSON, c.format.Bare = true, true
	default:
		return table.Fail(table.BadFormat, "Формат %s не поддерживается", format)
	}
	for _, part := range splitOutside(strings.TrimRight(path, "/"), '/') {
		name, inside, brackets := strings.Cut(part, "(")
		inside, closed := strings.CutSuffix(inside, ")")
		if brackets && !closed {
			return table.Fail(table.BadURL, "Неверный сегмент пути %s", part)
		}
		c.path = append(c.path, segment{name, inside, brackets})
	}
	return queryErr
}

// parseQuery reads every pair even after a fault, so that the fault can be written in the format asked for.
// A "+" stays a "+", and names are not decoded: %24filter is not $filter.
func (c *call) parseQuery(query string) (fault error) {
	for pair := range strings.SplitSeq(query, "&") {
		name, encoded, _ := strings.Cut(pair, "=")
		value, err := url.PathUnescape(encoded)
		_, repeated := c.options[name]
		switch {
		case pair == "":
		case err == nil && !repeated && slices.Contains(knownOptions, name):
			c.options[name] = value
		case err != nil || repeated || strings.HasPrefix(name, "$") || strings.HasPrefix(name, "%24"):
			fault = badOption(name, encoded)
		default:
			c.arguments[name] = value
		}
	}
	return fault
}

func badOption(name, value string) error {
	return table.Fail(table.BadOption, "Ошибка при разборе опции запроса %s: %s", name, value)
}

// splitOutside cuts text at each separator that is not in quotes or brackets.
func splitOutside(text string, separator byte) []string {
	if text == "" {
		return nil
	}
	var parts []string
	start, depth, quoted := 0, 0, false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == separator && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

// namedValues reads "A=1,B='x'". A value with no name is kept under the empty one.
func namedValues(inside string) map[string]string {
	values := map[string]string{}
	for _, part := range splitOutside(inside, ',') {
		name, value, named := strings.Cut(part, "=")
		if !named || strings.Contains(name, "'") {
			name, value = "", part
		}
		values[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return values
}
