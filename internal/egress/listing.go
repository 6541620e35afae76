package egress

import (
	"cmp"
	"context"
	stdjson "encoding/json"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"zavesa/internal/call"
	"zavesa/internal/mask"
)

// A Listing is a list of tools that may leave the gateway.
type Listing struct{ tools []call.Tool }

// Tools gives the tools.
func (l Listing) Tools() []call.Tool { return l.tools }

// An Offer is tools whose texts came from outside the gateway.
type Offer struct {
	Base   string
	Masker Masker
	Tools  []call.Tool
}

// List lets out the gateway's own tools as they are, and the offered ones
// masked. An offer that cannot be masked or recorded is left out.
func (e *Exit) List(ctx context.Context, caller call.Caller, own []call.Tool, offers []Offer) Listing {
	tools := slices.Clone(own)
	for _, offer := range offers {
		o := Outcome{Caller: caller, Masker: offer.Masker, Base: offer.Base, Tool: "tools/list"}
		masked, _ := release(context.WithoutCancel(ctx), e, o, func(p *pass, ctx context.Context) ([]call.Tool, error) { return p.tools(ctx, offer.Tools) })
		for _, tool := range masked {
			if !slices.ContainsFunc(tools, func(listed call.Tool) bool { return listed.Name == tool.Name }) {
				tools = append(tools, tool)
			}
		}
	}
	return Listing{tools}
}

// tools gives no real tokens: none could be passed back in such an argument.
func (p *pass) tools(ctx context.Context, offered []call.Tool) (tools []call.Tool, err error) {
	p.quiet = true
	for _, tool := range offered {
		for _, text := range []*string{&tool.Title, &tool.Description} {
			if *text, err = p.Masker.Text(ctx, *text, p.hide); err != nil {
				return nil, err
			}
		}
		schema, err := p.schema(ctx, "", tool.InputSchema, 0)
		if err == nil {
			schema, err = p.Masker.JSON(ctx, schema, mask.Source{TextOnly: true}, p.hide)
		}
		// A client drops the whole list for one schema that it cannot read.
		if tool.InputSchema = schema; err != nil || stdjson.Unmarshal(schema, new(jsonschema.Schema)) != nil {
			tool.InputSchema = []byte(`{"type":"object"}`)
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

var sampleKeywords = []string{"default", "const", "enum", "example", "examples"}

// schema masks the values that a schema gives for an argument as values of a
// field of that name, and mends what some clients cannot take.
func (p *pass) schema(ctx context.Context, argument string, schema jsontext.Value, depth int) (jsontext.Value, error) {
	if depth > mask.MaxDepth {
		return nil, mask.ErrTooDeep
	}
	var err error
	inner := func(name string, value jsontext.Value) jsontext.Value {
		value, failure := p.schema(ctx, name, value, depth+1)
		err = cmp.Or(err, failure)
		return value
	}
	var list []jsontext.Value
	var members map[string]jsontext.Value
	isList, isObject := json.Unmarshal(schema, &list) == nil && list != nil, json.Unmarshal(schema, &members) == nil && members != nil
	if isList {
		for i := range list {
			list[i] = inner(argument, list[i])
		}
		return remarshal(list, err)
	} else if !isObject {
		return schema, nil
	}
	delete(members, "x-mcp-header") // it would copy an argument into a header, and so into logs
	if string(members["type"]) == `"array"` && members["items"] == nil {
		members["items"] = jsontext.Value("{}")
	}
	for keyword, value := range members {
		var named map[string]jsontext.Value
		switch {
		case slices.Contains(sampleKeywords, keyword):
			field, _ := remarshal(map[string]jsontext.Value{argument: value}, nil)
			masked, failure := p.Masker.JSON(ctx, field, mask.Source{}, p.hide)
			err = cmp.Or(err, failure, json.Unmarshal(masked, &named))
			members[keyword] = named[argument]
		case (keyword == "properties" || keyword == "$defs" || keyword == "definitions") && json.Unmarshal(value, &named) == nil:
			for name := range named {
				named[name] = inner(name, named[name])
			}
			members[keyword], err = remarshal(named, err)
		default:
			members[keyword] = inner(argument, value)
		}
	}
	return remarshal(members, err)
}

func remarshal[T any](value T, err error) (jsontext.Value, error) {
	if err != nil {
		return nil, err
	}
	return json.Marshal(value, json.Deterministic(true))
}
