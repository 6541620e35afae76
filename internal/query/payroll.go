package query

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"zavesa/internal/call"
	"zavesa/internal/odata"
	"zavesa/internal/query/syntax"
)

// everyField is what a * uses.
const everyField = "*"

// The gateway cannot sift the rows of a query, so a ledger or a table of payments is open
// without data.payroll only if the text proves that it shows no single person's pay.
var (
	// broadField singles out no person.
	broadField = regexp.MustCompile(`^((кор)?счет(дт|кт)?|организация|валюта(дт|кт)?|период(день|неделя|декада|месяц|квартал|полугодие|год)?|` +
		`дата|проведен|пометкаудаления|видоперации|хозяйственнаяоперация|(сумма|валютнаясумма|количество).*)$`)
	amountField = regexp.MustCompile(`^\*$|сумма|квыплате`)
	payeeField  = regexp.MustCompile(`^\*$|аналитик|получател|плательщик|контрагент|сотрудник|работник|лицо`)
	otherSide   = regexp.MustCompile(`^\*$|^кор|кор(оборот|$)|balanced`)
	oneSided    = regexp.MustCompile(`^(остатки|обороты|остаткииобороты|balance|turnovers|balanceandturnovers)$`)
	twoSided    = regexp.MustCompile(`^(оборотыдткт|drcrturnovers)$`)

	payments      = regexp.MustCompile(`^document_.*(списани.*(счет|денеж|безнал)|расход.*(касс|счет)|платежноепоручение|поручениеисходящее|выдачаналичных|заявканарасходование)`)
	moneyRegister = regexp.MustCompile(`^accumulationregister_.*(касс|расчетн.*счет|денеж|денег|деньги|платеж|банк)`)

	// Wages, the tax and the contributions on them, unclaimed wages and alimony.
	payrollCodes = []string{"70", "68.01", "68.1", "69", "76.04", "76.4", "76.41"}
	payName      = regexp.MustCompile(`зарплат|заработн|депон|алимент|подряд[ау]?$|подрядасотр|труд|ндфл|исполнительн|зп|гпх|работник|сотрудник|страхов|пустаяссылка|emptyref`)
	openAccount  = regexp.MustCompile(`поставщик|покупател|аванс|касс|расчетныесчета|валютныесчета|ндс|подотчет|кредит(ы|ам)|займ|капитал|прибыл`)
	thingAccount = regexp.MustCompile(`^(товары|материалы|сырье|готоваяпродукция|основныесредства|основноепроизводство|продажи|выручка|себестоимость|общехозяйственные|общепроизводственные|расходынапродажу|издержки|прочиедоходы|прочиерасходы)`)
	thingCode    = regexp.MustCompile(`^(01|02|10|2\d|4[1-4]|9[01])`)
)

func isLedger(entity string) bool { return strings.HasPrefix(entity, "AccountingRegister_") }

func (src *source) usesAny(name *regexp.Regexp) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(src.uses)), name.MatchString)
}

func (src *source) isBroad() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Keys(src.uses)), func(name string) bool { return !broadField.MatchString(name) })
}

// screen refuses a table that may show somebody's pay.
func (a *analysis) screen(s *scope, src *source, where *syntax.Expr) {
	if a.Payroll || src.uses == nil {
		return
	}
	narrows := func(field string, by narrowing) bool { return a.narrows(s, src, where, field, by) }
	switch entity := odata.Fold(src.entity); {
	case isLedger(src.entity):
		isOpen := false
		if oneSided.MatchString(src.virtual) {
			isOpen = src.isBroad() || narrows("счет", openAccounts) && (!src.usesAny(otherSide) || narrows("корсчет", openAccounts))
		} else {
			isOpen = twoSided.MatchString(src.virtual) && src.isBroad() || narrows("счетдт", openAccounts) && narrows("счеткт", openAccounts)
		}
		if !isOpen {
			a.refuseLedger()
		}
	case !src.usesAny(amountField):
	case payments.MatchString(entity) && !src.isBroad(), moneyRegister.MatchString(entity) && src.usesAny(payeeField):
		if !narrows("видоперации", openOperations) && !narrows("хозяйственнаяоперация", openOperations) {
			a.refusePayments(src.entity)
		}
	}
}

// refuseScreened refuses the amounts of such a table where nothing can narrow it, as behind a reference.
func (a *analysis) refuseScreened(entity, field string) {
	switch {
	case a.Payroll:
	case isLedger(entity):
		a.refuseLedger()
	case amountField.MatchString(standard(field)) && payments.MatchString(odata.Fold(entity)):
		a.refusePayments(entity)
	}
}

func (a *analysis) refuseLedger() {
	a.refuse(call.Forbidden,
		`Ограничьте счёт прямо в тексте: Счет.Код В ("60.01", "62.01") или Счет.Код ПОДОБНО "41%"; в проводках — и СчетДт, и СчетКт, а при корреспонденции — и КорСчет. `+
			"Итоги только по счетам, организациям и периодам открыты. Для остального нужно право data.payroll.",
		"В этих строках регистра бухгалтерии могут быть счета 70, 68.01, 69, 76.04 и 76.41, то есть зарплата отдельных людей.")
}

func (a *analysis) refusePayments(entity string) {
	a.refuse(call.Forbidden,
		"Читайте эту таблицу в ИЗ и ограничьте операцию: ГДЕ Д.ВидОперации (или Д.ХозяйственнаяОперация) = ЗНАЧЕНИЕ(Перечисление.….ОплатаПоставщику). "+
			"Итоги только по датам, организациям и операциям открыты. Для остального нужно право data.payroll.",
		"Среди сумм в таблице %s могут быть выплаты зарплаты отдельным людям.", title(entity))
}

// A narrowing tells the predefined items, and the codes with all that start with them, that are safe.
type narrowing struct{ item, code func(string) bool }

var (
	openAccounts = narrowing{
		item: func(name string) bool {
			return (openAccount.MatchString(name) || thingAccount.MatchString(name)) && !payName.MatchString(name)
		},
		code: func(code string) bool {
			return !slices.ContainsFunc(payrollCodes, func(closed string) bool {
				return strings.HasPrefix(closed, code) || strings.HasPrefix(code, closed+".")
			}) && strings.Trim(code, "0123456789.") == ""
		},
	}
	thingAccounts  = narrowing{item: thingAccount.MatchString, code: thingCode.MatchString}
	openOperations = narrowing{item: func(name string) bool { return !payName.MatchString(name) }, code: func(string) bool { return false }}
)

func (a *analysis) holdsThings(s *scope, src *source, where *syntax.Expr) bool {
	return isLedger(src.entity) && oneSided.MatchString(src.virtual) && a.narrows(s, src, where, "счет", thingAccounts)
}
