package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"zavesa/internal/egress"
	"zavesa/internal/odata"
)

const setsPerAnswer = 40

// kinds names the kinds of set as 1C's users know them.
var kinds = map[string]string{
	"Catalog": "справочник", "Document": "документ", "DocumentJournal": "журнал документов", "Constant": "константа",
	"InformationRegister": "регистр сведений", "AccumulationRegister": "регистр накопления",
	"AccountingRegister": "регистр бухгалтерии", "CalculationRegister": "регистр расчёта",
	"ChartOfAccounts": "план счетов", "ChartOfCharacteristicTypes": "план видов характеристик",
	"ChartOfCalculationTypes": "план видов расчёта", "BusinessProcess": "бизнес-процесс", "Task": "задача",
	"ExchangePlan": "план обмена",
}

type findArguments struct {
	Base string `json:"base"`
	Text string `json:"text"`
	Skip amount `json:"skip"`
}

type findAnswer struct {
	Sets     []setInfo `json:"sets"`
	Count    int       `json:"count"`
	NextSkip int       `json:"next_skip,omitzero"`
	Note     string    `json:"note,omitempty"`
}

type setInfo struct {
	Entity    string   `json:"entity"`
	Kind      string   `json:"kind"`
	Functions []string `json:"functions,omitempty"`
	Closed    bool     `json:"closed,omitzero"`
}

func (b *Box) findTool() Tool {
	tool := reader("onec_find", "Поиск наборов данных",
		"Ищет справочники, документы и регистры базы по словам из названия, например «контрагенты» или «реализация товаров». "+
			"Возвращает имена наборов (entity) для остальных инструментов; closed означает, что набор вам закрыт. Сами данные не ищет.",
		map[string]schema{"base": baseArgument, "text": text("Слова из названия. Пустая строка перечислит все наборы."), "skip": skipArgument},
		"base", "text")
	tool.Run = b.find
	return tool
}

func (b *Box) find(ctx context.Context, o *egress.Outcome) error {
	args, err := decode[findArguments](o.Arguments)
	if err != nil {
		return err
	}
	return b.inBase(ctx, o, args.Base, func(v *visit) error {
		found := matchingSets(v.schema.Sets(), args.Text)
		answer := findAnswer{Count: len(found)}
		if found = after(found, int(args.Skip)); len(found) > setsPerAnswer {
			found, answer.NextSkip = found[:setsPerAnswer], int(args.Skip)+setsPerAnswer
		}
		for _, set := range found {
			answer.Sets = append(answer.Sets, setInfo{set.Name, kindOf(set), functionNames(set), v.check.Open(set) != nil})
		}
		if answer.Count == 0 {
			answer.Note = "Ничего не найдено. Попробуйте другое слово или пустую строку. Видны только объекты, включённые в состав OData."
		}
		return answerAbout(o, answer, egress.Layout{List: "sets", Skip: int(args.Skip)})
	})
}

// matchingSets gives the sets that have the most of the words, whole objects and short names first.
func matchingSets(sets []*odata.Set, text string) []*odata.Set {
	stems := stemsOf(text)
	var best []*odata.Set
	most := min(len(stems), 1)
	for _, set := range sets {
		name := fold(set.Name + " " + kindOf(set))
		matched := 0
		for _, stem := range stems {
			if strings.Contains(name, stem) {
				matched++
			}
		}
		if matched > most {
			best, most = nil, matched
		}
		if matched == most {
			best = append(best, set)
		}
	}
	rank := func(set *odata.Set) int {
		if set.Owner != nil {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(best, func(a, b *odata.Set) int {
		return cmp.Or(rank(a)-rank(b), min(len(stems), 1)*(len(a.Name)-len(b.Name)))
	})
	return best
}

// stemsOf drops the words' endings, so that «реализации» finds РеализацияТоваровУслуг.
func stemsOf(text string) (stems []string) {
	const maxWords, leastStem, longestEnding = 12, 4, 2
	words := strings.FieldsFunc(fold(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, word := range words[:min(len(words), maxWords)] {
		runes := []rune(word)
		if len(runes) > longestEnding || len(words) == 1 {
			stems = append(stems, string(runes[:min(len(runes), max(leastStem, len(runes)-longestEnding))]))
		}
	}
	return stems
}

func kindOf(set *odata.Set) string {
	prefix, _, _ := strings.Cut(set.Name, "_")
	switch {
	case set.Owner == nil:
		return kinds[prefix]
	case strings.HasSuffix(set.Name, recordsSuffix):
		return kinds[prefix] + ", записи"
	default:
		return "табличная часть"
	}
}

func functionNames(set *odata.Set) (names []string) {
	for _, function := range set.Functions {
		names = append(names, function.Name)
	}
	return names
}
