package infobase

import (
	"zavesa/internal/onecsim/company"
	"zavesa/internal/onecsim/table"
)

const payouts = "Document_ВедомостьНаВыплатуЗарплатыВБанк"

func (l *loader) loadPayments() {
	const fields = "ВидОперации СчетОрганизации>" + bankAccounts + " СуммаДокумента:num НазначениеПлатежа Контрагент:any ДоговорКонтрагента>" +
		contracts + " СчетКонтрагента>" + bankAccounts + " ДокументОснование:any"
	load := func(t *table.Table, payments []*company.Payment, basis string) {
		for _, p := range payments {
			values := []any{string(p.Operation), l.ref(bankAccounts, l.c.Organization.AccountKey), table.Money(p.Amount), p.Purpose}
			if p.Party != nil {
				party, contract := l.partyOf(p.Party)
				values = append(values, party, contract, l.ref(bankAccounts, p.Party.AccountKey), l.ref(basis, p.Basis.Key))
			} else if e := p.Employee; e != nil {
				values = append(values, l.ref(people, e.Person.Key), nil, l.ref(bankAccounts, fixedKey(e.Person.Account)))
			}
			row := l.document(t, p.Document, func(row *table.Row) { l.postPayment(row, p) }, values...)
			if p.Payout != nil {
				row.Set("ПлатежнаяВедомость", l.ref(payouts, p.Payout.Key))
				row.Set("ДокументОснование", l.ref(payouts, p.Payout.Key))
			}
		}
	}
	load(l.journal("Document_ПоступлениеНаРасчетныйСчет", "Поступление на расчетный счет", fields), l.c.Receipts, sales)
	load(l.journal("Document_СписаниеСРасчетногоСчета", "Списание с расчетного счета", fields+" ПлатежнаяВедомость>"+payouts), l.c.Payments, purchases)
}

func (l *loader) postPayment(row *table.Row, p *company.Payment) {
	amount, party, contract := table.Money(p.Amount), row.Get("Контрагент"), row.Get("ДоговорКонтрагента")
	bank, direction := l.side("51", row.Get("СчетОрганизации")), "Expense"
	switch p.Operation {
	case company.FromCustomer:
		direction = "Receipt"
		l.debts.Add(row, "Expense", l.organization, party, contract, amount)
		l.ledger.Enter(row, bank, l.side("62.01", party, contract), amount, p.Purpose)
	case company.OtherReceipt:
		direction = "Receipt"
		l.ledger.Enter(row, bank, l.side("80"), amount, p.Purpose)
	case company.ToSupplier:
		l.debts.Add(row, "Receipt", l.organization, party, contract, amount)
		l.ledger.Enter(row, l.side("60.01", party, contract), bank, amount, p.Purpose)
	case company.ToBudget:
		l.ledger.Enter(row, l.side(p.TaxAccount), bank, amount, p.Purpose)
	case company.ToStaff, company.ToEmployee:
		for _, pay := range p.Payout.Lines {
			l.ledger.Enter(row, l.side("70", l.ref(people, pay.Employee.Person.Key)), bank, table.Money(pay.Net()), p.Purpose)
		}
	}
	l.cash.Add(row, direction, l.organization, row.Get("СчетОрганизации"), amount)
}

func (l *loader) loadPayroll() {
	const who = "Сотрудник>" + employees + " ФизическоеЛицо>" + people
	refs := func(e *company.Employee) (employee, person *table.Row) {
		return l.ref(employees, e.Key), l.ref(people, e.Person.Key)
	}
	t := l.journal("Document_НачислениеЗарплаты", "Начисление зарплаты", "МесяцНачисления:date Начислено:num Удержано:num")
	t.Section("Начисления", who+" Результат:num")
	t.Section("НДФЛ", "ФизическоеЛицо>"+people+" Налог:num")
	for _, p := range l.c.Payrolls {
		row := l.document(t, p.Document, func(row *table.Row) { l.postPayroll(row, p) }, p.Month)
		var gross, tax table.Money
		for _, pay := range p.Lines {
			employee, person := refs(pay.Employee)
			row.AddLine("Начисления", employee, person, table.Money(pay.Gross))
			row.AddLine("НДФЛ", person, table.Money(pay.Tax))
			gross, tax = gross+table.Money(pay.Gross), tax+table.Money(pay.Tax)
		}
		row.Set("Начислено", gross)
		row.Set("Удержано", tax)
	}

	t = l.journal(payouts, "Ведомость в банк", "ПериодРегистрации:date СуммаПоДокументу:num")
	t.Section("Зарплата", who+" КВыплате:num НомерЛицевогоСчета")
	for _, p := range l.c.Payouts {
		row := l.document(t, p.Document, nil, p.Month)
		var total table.Money
		for _, pay := range p.Lines {
			employee, person := refs(pay.Employee)
			row.AddLine("Зарплата", employee, person, table.Money(pay.Net()), pay.Employee.Person.Account)
			total += table.Money(pay.Net())
		}
		row.Set("СуммаПоДокументу", total)
	}

	t = l.journal("Document_БольничныйЛист", "Больничный лист", who+
		" ДатаНачала:date ДатаОкончания:date НомерЛисткаНетрудоспособности ПричинаНетрудоспособности Начислено:num")
	for _, s := range l.c.SickLeaves {
		employee, person := refs(s.Employee)
		l.document(t, s.Document, nil, employee, person, s.From, s.To, s.Certificate, s.Cause, table.Money(s.Benefit))
	}
}

// postPayroll names the person on 68.01 and 69 as well as on 70, which is more than a stock base gives away.
func (l *loader) postPayroll(row *table.Row, p *company.Payroll) {
	for _, pay := range p.Lines {
		person := l.ref(people, pay.Employee.Person.Key)
		costs := l.side("26", l.ref(departments, pay.Employee.Department.Key))
		l.ledger.Enter(row, costs, l.side("70", person), table.Money(pay.Gross), "Начислена заработная плата")
		l.ledger.Enter(row, l.side("70", person), l.side("68.01", person), table.Money(pay.Tax), "Удержан НДФЛ")
		l.ledger.Enter(row, costs, l.side("69.09", person), table.Money(pay.Insurance), "Взносы по единому тарифу")
		l.ledger.Enter(row, costs, l.side("69.11", person), table.Money(pay.Mishaps), "Взносы от несчастных случаев")
	}
}
