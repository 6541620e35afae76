package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"zavesa/internal/call"
	"zavesa/internal/odata"
	"zavesa/internal/odata/filter"
	"zavesa/internal/recipe"
	"zavesa/internal/search"
)

// recipeConditions gives those on a ledger's account apart, since 1C takes them so.
func (v *visit) recipeConditions(ctx context.Context, fit recipe.Fit, params map[string]string) (conditions, accounts []string, err error) {
	if fit.Filter != "" {
		conditions = append(conditions, fit.Filter)
	}
	codes := map[*odata.Field][]string{}
	if len(fit.Accounts) > 0 {
		codes[fit.Row.Field("Account_Key")] = fit.Accounts
	}
	for _, name := range slices.Sorted(maps.Keys(fit.Params)) {
		field, value := fit.Row.Find(fit.Params[name]), strings.TrimSpace(params[name])
		if _, isKey := filter.ParseGUID(value); value == "" {
			continue
		} else if field.Target != nil && strings.HasPrefix(field.Target.Name, "ChartOfAccounts_") && !isKey {
			codes[field] = []string{value}
			continue
		}
		key, err := v.keyOf(ctx, name, field, value)
		if err != nil {
			return nil, nil, err
		}
		if condition := fmt.Sprintf("%s eq %s", field.Name, key); field.Name == "Account_Key" {
			accounts = append(accounts, condition)
		} else {
			conditions = append(conditions, condition)
		}
	}
	for field, wanted := range codes {
		condition, err := v.accountCondition(ctx, field, wanted)
		if err != nil {
			return nil, nil, err
		}
		accounts = append(accounts, condition)
	}
	return conditions, accounts, nil
}

// keyOf finds the one item that a parameter means.
func (v *visit) keyOf(ctx context.Context, param string, field *odata.Field, value string) (filter.Literal, error) {
	const byKey = "Найдите его через onec_search или onec_query и передайте Ref_Key."
	if key, isKey := filter.ParseGUID(value); isKey {
		return key, nil
	}
	if field.Target == nil || field.Target.Row.Field("Description") == nil || v.check.Open(field.Target) != nil {
		return filter.Literal{}, call.Refuse(call.InvalidArgument, fmt.Sprintf("Параметр %s в этой базе принимает только GUID.", param), byKey)
	}
	s, err := search.New(ctx, v.client, v.schema, v.check, value)
	if err != nil {
		return filter.Literal{}, err
	}
	found, more, err := s.In(ctx, field.Target)
	if err != nil || len(found) != 1 {
		cause := map[bool]string{false: "По параметру %s ничего не найдено.", true: "По параметру %s найдено несколько объектов."}[more || len(found) > 1]
		return filter.Literal{}, cmp.Or[error](err, call.Refuse(call.InvalidArgument, fmt.Sprintf(cause, param), byKey))
	}
	key, _ := filter.ParseGUID(found[0].Text("Ref_Key"))
	return key, nil
}

// accountCondition picks the accounts with these codes, and their subaccounts.
func (v *visit) accountCondition(ctx context.Context, field *odata.Field, codes []string) (string, error) {
	chart, err := v.chart(ctx, field.Target)
	var alternatives []string
	for _, account := range chart {
		key, isKey := filter.ParseGUID(account.Key)
		under := func(code string) bool { return strings.HasPrefix(strings.TrimSpace(account.Code)+".", code+".") }
		if isKey && slices.ContainsFunc(codes, under) {
			alternatives = append(alternatives, fmt.Sprintf("%s eq %s", field.Name, key))
		}
	}
	if err == nil && len(alternatives) == 0 {
		err = call.Refuse(call.InvalidArgument, "В плане счетов нет такого счёта.", "Коды счетов покажет onec_query по "+field.Target.Name+".")
	}
	return strings.Join(alternatives, " or "), err
}
