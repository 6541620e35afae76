package tools

import (
	"context"

	"zavesa/internal/egress"
	"zavesa/internal/fields"
	"zavesa/internal/guard"
	"zavesa/internal/odata"
	"zavesa/internal/pii"
)

var typeNames = map[odata.Type]string{
	odata.String: "string", odata.Number: "number", odata.Int64: "integer", odata.Boolean: "boolean",
	odata.GUID: "guid", odata.DateTime: "datetime", odata.Binary: "binary", odata.Section: "section",
}

type describeArguments struct {
	Base   string `json:"base"`
	Entity string `json:"entity"`
	Skip   amount `json:"skip"`
}

type describeAnswer struct {
	Entity    string         `json:"entity"`
	Kind      string         `json:"kind"`
	Key       []string       `json:"key"`
	Functions []functionInfo `json:"functions,omitempty"`
	Fields    []fieldInfo    `json:"fields"`
}

type functionInfo struct {
	Name    string   `json:"name"`
	Params  []string `json:"params"`
	Columns []string `json:"columns"`
}

type fieldInfo struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Link is the name to use in expand and in paths.
	Link   string `json:"link,omitempty"`
	Entity string `json:"entity,omitempty"`
	// Masked lists the types of token that stand in the field.
	Masked         []pii.Type `json:"masked,omitempty"`
	CompaniesClear bool       `json:"companies_clear,omitzero"`
	Withheld       bool       `json:"withheld,omitzero"`
	Closed         bool       `json:"closed,omitzero"`
	Columns        []string   `json:"columns,omitempty"`
}

func (b *Box) describeTool() Tool {
	tool := reader("onec_describe", "Описание набора",
		"Описывает набор: ключ, поля и их типы, связи (link — имя для expand и путей, entity — куда ведёт), табличные части и функции итогов. "+
			"masked перечисляет типы токенов в маскируемом поле: его можно только сравнивать на равенство. "+
			"companies_clear: названия организаций в поле открыты и по ним можно искать. "+
			"У поля типа composite настоящий тип стоит в соседнем поле X_Type.",
		map[string]schema{"base": baseArgument, "entity": entityArgument, "skip": skipArgument}, "base", "entity")
	tool.Run = b.describe
	return tool
}

func (b *Box) describe(ctx context.Context, o *egress.Outcome) error {
	args, err := decode[describeArguments](o.Arguments)
	if err != nil {
		return err
	}
	return b.inBase(ctx, o, args.Base, func(v *visit) error {
		set, err := v.set(args.Entity)
		if err != nil {
			return err
		}
		if err := v.check.Open(set); err != nil {
			return err
		}
		answer := describeAnswer{Entity: set.Name, Kind: kindOf(set), Key: set.Key}
		for _, function := range set.Functions {
			info := functionInfo{Name: function.Name, Columns: columnNames(function.Row)}
			for _, param := range function.Params {
				if guard.Offered(param) {
					info.Params = append(info.Params, param.Name)
				}
			}
			answer.Functions = append(answer.Functions, info)
		}
		for _, field := range after(set.Row.Fields, int(args.Skip)) {
			answer.Fields = append(answer.Fields, v.describeField(set.Row, field))
		}
		return answerAbout(o, answer, egress.Layout{List: "fields", Skip: int(args.Skip)})
	})
}

func (v *visit) describeField(row *odata.Row, field *odata.Field) fieldInfo {
	verdict := v.check.Verdict(row, field)
	info := fieldInfo{
		Name: field.Name, Type: typeNames[field.Type], Link: field.Link, Masked: verdict.Types,
		CompaniesClear: verdict.Treatment == fields.MaskUnlessCompany,
		Withheld:       verdict.Treatment == fields.Withhold,
		Closed:         v.check.OpenField(row, field) != nil,
	}
	switch {
	case field.Composite:
		info.Type = "composite"
	case field.Target != nil:
		info.Entity = field.Target.Name
	case field.Section != nil:
		info.Entity, info.Columns = field.Section.Entity, columnNames(field.Section)
	}
	return info
}

func columnNames(row *odata.Row) []string {
	names := make([]string, len(row.Fields))
	for i, field := range row.Fields {
		names[i] = field.Name
	}
	return names
}
