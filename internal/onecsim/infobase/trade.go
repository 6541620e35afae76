package infobase

import (
	"zavesa/internal/onecsim/company"
	"zavesa/internal/onecsim/table"
)

const (
	invoices  = "Document_СчетНаОплатуПокупателю"
	sales     = "Document_РеализацияТоваровУслуг"
	purchases = "Document_ПоступлениеТоваровУслуг"
)

func (l *loader) loadTrade() {
	l.trades(invoices, "Счет покупателю", "", l.c.Invoices, nil)
	l.trades(purchases, "Поступление (акт, накладная, УПД)", "", l.c.Purchases, l.postPurchase)
	t := l.trades(sales, "Реализация (акт, накладная, УПД)", "ВидОперации АдресДоставки СчетНаОплатуПокупателю>"+invoices, l.c.Sales, l.postSale)
	for _, sale := range l.c.Sales {
		row := t.Ref(sale.Key)
		row.Set("ВидОперации", "Товары")
		row.Set("АдресДоставки", sale.DeliveryAddress)
		if sale.Invoice != nil {
			row.Set("СчетНаОплатуПокупателю", l.ref(invoices, sale.Invoice.Key))
		}
	}
}

func (l *loader) trades(name, title, fields string, trades []*company.Trade, post func(*table.Row, *company.Trade)) *table.Table {
	t := l.journal(name, title, "Контрагент>"+counterparties+" ДоговорКонтрагента>"+contracts+" Склад>"+warehouses+
		" ВалютаДокумента>"+currencies+" СуммаДокумента:num СуммаВключаетНДС:bool "+fields)
	t.Section("Товары", "Номенклатура>"+goods+" Количество:num Цена:num Сумма:num СтавкаНДС СуммаНДС:num")
	for _, trade := range trades {
		var posting func(*table.Row)
		if post != nil {
			posting = func(row *table.Row) { post(row, trade) }
		}
		party, contract := l.partyOf(trade.Party)
		row := l.document(t, trade.Document, posting, party, contract, l.ref(warehouses, trade.Warehouse.Key), l.rouble, table.Money(trade.Total()), true)
		for _, line := range trade.Lines {
			row.AddLine("Товары", l.ref(goods, line.Product.Key), line.Quantity, table.Money(line.Price), table.Money(line.Amount), "НДС20", table.Money(line.VAT))
		}
	}
	return t
}

func (l *loader) partyOf(c *company.Counterparty) (party, contract *table.Row) {
	return l.ref(counterparties, c.Key), l.ref(contracts, c.ContractKey)
}

// postPurchase keeps VAT in the cost of the goods.
func (l *loader) postPurchase(row *table.Row, purchase *company.Trade) {
	party, contract := l.partyOf(purchase.Party)
	l.debts.Add(row, "Expense", l.organization, party, contract, table.Money(purchase.Total()))
	for _, line := range purchase.Lines {
		product := l.ref(goods, line.Product.Key)
		stored := l.side("41.01", product, row.Get("Склад"))
		stored.Quantity = line.Quantity
		l.stock.Add(row, "Receipt", row.Get("Склад"), product, line.Quantity)
		l.ledger.Enter(row, stored, l.side("60.01", party, contract), table.Money(line.Amount), "Поступление товаров")
	}
}

func (l *loader) postSale(row *table.Row, sale *company.Trade) {
	party, contract := l.partyOf(sale.Party)
	var vat table.Money
	for _, line := range sale.Lines {
		product := l.ref(goods, line.Product.Key)
		stored := l.side("41.01", product, row.Get("Склад"))
		stored.Quantity = line.Quantity
		vat += table.Money(line.VAT)
		l.stock.Add(row, "Expense", row.Get("Склад"), product, line.Quantity)
		l.revenue.Add(row, l.organization, party, product, line.Quantity, table.Money(line.Amount), table.Money(line.VAT))
		l.ledger.Enter(row, l.side("90.02"), stored, table.Money(line.Product.Cost)*table.Money(line.Quantity), "Списание себестоимости")
	}
	l.debts.Add(row, "Receipt", l.organization, party, contract, table.Money(sale.Total()))
	l.ledger.Enter(row, l.side("62.01", party, contract), l.side("90.01"), table.Money(sale.Total()), "Реализация товаров")
	l.ledger.Enter(row, l.side("90.03"), l.side("68.02"), vat, "НДС с реализации")
}
