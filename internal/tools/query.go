package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"zavesa/internal/call"
	"zavesa/internal/egress"
	"zavesa/internal/guard"
	"zavesa/internal/odata"
)

const (
	defaultTop = 50
	maxTop     = 10_000
)

// rowsArguments are common to the tools that give rows.
type rowsArguments struct {
	Base    string  `json:"base"`
	Entity  string  `json:"entity"`
	Filter  string  `json:"filter"`
	Select  names   `json:"select"`
	Expand  names   `json:"expand"`
	OrderBy names   `json:"orderby"`
	Top     *amount `json:"top"`
	Skip    amount  `json:"skip"`
	Count   bool    `json:"count"`
}

type rowsAnswer struct {
	Rows          []jsontext.Value            `json:"rows"`
	Count         *int                        `json:"count,omitempty"`
	NextSkip      int                         `json:"next_skip,omitzero"`
	PayrollTotals []map[string]jsontext.Value `json:"payroll_totals,omitempty"`
	Notes         []string                    `json:"notes,omitempty"`
}

func rowsProperties(more map[string]schema) map[string]schema {
	properties := map[string]schema{
		"base": baseArgument, "entity": entityArgument, "skip": skipArgument,
		"filter": text("Отбор в синтаксисе OData. Примеры: Date ge datetime'2026-01-01T00:00:00' and Posted eq true; " +
			"Контрагент_Key eq guid'…'; ИНН eq '[INN_…]'; substringof('Ромашка',Description); Товары/any(d: d/Цена gt 100). " +
			"Поиск не различает регистр букв; дата без времени означает весь день."),
		"select": texts("Нужные поля. Можно назвать табличную часть (Товары), поле связанного объекта (Контрагент/Description) " +
			"и представление ссылки (Контрагент____Presentation). По умолчанию — все поля, кроме табличных частей."),
		"expand":  texts("Связи, объекты которых нужно вложить в строку целиком, например Контрагент."),
		"orderby": text("Сортировка, например «Date desc, Number». По маскируемым полям и ссылкам на людей сортировать нельзя."),
		"top":     integer(fmt.Sprintf("Сколько строк вернуть: по умолчанию %d, не больше %d.", defaultTop, maxTop)),
		"count":   flag("Вернуть также общее число подходящих строк."),
	}
	maps.Copy(properties, more)
	return properties
}

func (b *Box) queryTool() Tool {
	tool := reader("onec_query", "Чтение строк",
		"Читает строки справочника, документов или регистра (записи регистра — в наборе с окончанием _RecordType). "+
			"Персональные данные заменены токенами. Маскируемое поле можно сравнить только на равенство — с токеном или с целым значением. "+
			"Поиск по прочему тексту идёт по его открытой части: найдёт организацию, но не человека. "+
			"Группы, помеченные на удаление и непроведённые тоже попадают в ответ; отбирайте по IsFolder, DeletionMark и Posted.",
		rowsProperties(nil), "base", "entity")
	tool.Run = b.query
	return tool
}

func (b *Box) query(ctx context.Context, o *egress.Outcome) error {
	args, err := decode[rowsArguments](o.Arguments)
	if err != nil {
		return err
	}
	return b.inBase(ctx, o, args.Base, func(v *visit) error {
		set, err := v.set(args.Entity)
		if err != nil {
			return err
		}
		return v.answerRows(ctx, guard.Request{Set: set}, args)
	})
}

func (v *visit) answerRows(ctx context.Context, request guard.Request, args rowsArguments) error {
	want := page{skip: int(args.Skip), top: int(*cmp.Or(args.Top, new(amount(defaultTop)))), count: args.Count}
	if want.top > maxTop {
		return call.Refuse(call.TooLarge, fmt.Sprintf("За один вызов можно получить не больше %d строк.", maxTop),
			"Уменьшите top и продолжайте с next_skip или сузьте отбор.")
	}
	request.Filter, request.Order = args.Filter, strings.Join(args.OrderBy, ",")
	request.Select, request.Expand, request.Chart = args.Select, args.Expand, v.chart
	plan, err := v.check.Plan(ctx, request)
	if err != nil {
		return err
	}
	answer, err := v.read(ctx, plan, want)
	if err != nil {
		return err
	}
	layout := egress.Layout{List: "rows", Skip: want.skip}
	for _, path := range args.Select {
		layout.Asked = append(layout.Asked, path[strings.LastIndexAny(path, "/.")+1:])
	}
	v.outcome.Source, v.outcome.Layout = plan.Source, layout
	v.outcome.Body, err = json.Marshal(answer, json.Deterministic(true), jsontext.PreserveRawStrings(true))
	return err
}

// chart reads a chart of accounts anew each time: it is small, and a new subaccount must not be missed.
func (v *visit) chart(ctx context.Context, set *odata.Set) ([]guard.Account, error) {
	rows, err := v.client.Rows(ctx, odata.Query{Set: set, Select: []string{"Ref_Key", "Code"}})
	if err != nil {
		return nil, err
	}
	var accounts []guard.Account
	for _, row := range rows {
		// An account that cannot be read stays unknown, and so counts as payroll.
		if account := (guard.Account{}); json.Unmarshal(row, &account) == nil {
			accounts = append(accounts, account)
		}
	}
	return accounts, nil
}
