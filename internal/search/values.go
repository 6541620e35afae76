package search

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"zavesa/internal/odata"
	"zavesa/internal/odata/filter"
	"zavesa/internal/pii"
)

const contactsSuffix = "_КонтактнаяИнформация"

// homes are the fields in which a catalog keeps each type of value.
var homes = map[pii.Type][]string{
	pii.Person: {"Description", "ФИО", "Фамилия"},
	pii.INN:    {"ИНН"},
	pii.SNILS:  {"СтраховойНомерПФР", "СНИЛС"},
	pii.Phone:  {"Телефон"},
}

func (s *Search) byValues(ctx context.Context, set *odata.Set, fields []string, take func(odata.Object) error) error {
	var conditions []filter.Expr
	for _, valueType := range slices.Sorted(maps.Keys(s.values)) {
		for _, field := range homes[valueType] {
			for _, value := range s.values[valueType] {
				if set.Row.Field(field) != nil && filter.Sound(text(value)) {
					conditions = append(conditions, &filter.Binary{Op: "eq", Left: filter.Field(field), Right: text(value)})
				}
			}
		}
	}
	// A few at a time keep the URL within what IIS takes.
	for some := range slices.Chunk(conditions, 4) {
		if err := s.each(ctx, set, filter.Join("or", some...), fields, func(_ jsontext.Value, item odata.Object) error { return take(item) }); err != nil {
			return err
		}
	}
	owners, err := s.contactOwners(ctx, s.schema.Set(set.Name+contactsSuffix))
	if err != nil {
		return err
	}
	items, err := s.client.ByKeys(ctx, set, owners, fields)
	for _, item := range items {
		err = cmp.Or(err, take(item))
	}
	return err
}

// contactOwners gives the keys of the items that have the phone or the e-mail, however it is punctuated.
func (s *Search) contactOwners(ctx context.Context, contacts *odata.Set) (keys []string, err error) {
	const shown, digits, lastDigits = "Представление", "НомерТелефона", 7
	if isReadable := contacts != nil && contacts.Row.Field(shown) != nil && s.check.Open(contacts) == nil; !isReadable {
		return nil, nil
	}
	for _, valueType := range []pii.Type{pii.Phone, pii.Email} {
		if len(s.values[valueType]) == 0 {
			continue
		}
		value := s.values[valueType][0]
		condition := contains(shown, value)
		if number := digitsOf(value); valueType == pii.Phone && len(number) < lastDigits {
			continue
		} else if valueType == pii.Phone && contacts.Row.Field(digits) != nil {
			condition = contains(digits, number[len(number)-lastDigits:])
		} else if valueType == pii.Phone {
			condition = contains(shown, number[len(number)-2:])
		}
		err = cmp.Or(err, s.each(ctx, contacts, condition, []string{shown}, func(_ jsontext.Value, row odata.Object) error {
			if key, ok := filter.ParseGUID(row.Text("Ref_Key")); ok && pii.Normalize(valueType, row.Text(shown)) == pii.Normalize(valueType, value) {
				keys = append(keys, key.Text)
			}
			return nil
		}))
	}
	return keys, err
}
