package fields

import (
	"strings"

	"zavesa/internal/pii"
)

const presentationSuffix = "____Presentation"

// A Form is the part that a member plays in an OData reply.
type Form uint8

// The forms.
const (
	Plain Form = iota
	// Amount is money or a quantity, whose digits are never an identifier.
	Amount
	// TypeName is the X_Type of a composite field.
	TypeName
	// Presentation is the display text of the reference Class.Property; see [Presented].
	Presentation
	// Link is a URL that may embed the key of its row.
	Link
	// Exempt is a field that an administrator has opened: it is not even scanned.
	Exempt
)

// A Class is what the names of a field and of its entity say about its values.
type Class struct {
	Form Form
	// Property is the field's name without the suffixes that OData adds.
	Property string
	rule     *rule
}

// Classify classes a field. It is too slow to call for every value: keep the result.
func Classify(entity, field string) Class {
	if property, ok := strings.CutSuffix(field, presentationSuffix); ok {
		if property = strings.TrimSuffix(property, "_Key"); property != "Ref" || strings.HasPrefix(entity, "DocumentJournal_") {
			return Class{Form: Presentation, Property: property, rule: parse(entity).valueRule(split(property))}
		}
		field = "Presentation"
	}
	c := Class{Property: strings.TrimSuffix(field, "_Expanded")}
	switch {
	case strings.HasSuffix(field, "_Base64Data"):
		c.rule = blob
	case strings.HasSuffix(field, "_Type"):
		c.Form, c.Property = TypeName, strings.TrimSuffix(field, "_Type")
	case isLink(field):
		c.Form = Link
	case strings.HasSuffix(field, "_Key") && !split(field).fit(secretKeys):
		c.Property = strings.TrimSuffix(field, "_Key")
	default:
		name := split(c.Property)
		if c.rule = parse(entity).rule(name); c.rule == nil && name.fit(amounts) {
			c.Form = Amount
		}
	}
	return c
}

var secretKeys = patternOf("api|secret|private|access")

func isLink(field string) bool {
	return (strings.Contains(field, "@") || strings.HasPrefix(field, "odata.")) &&
		(strings.HasSuffix(field, "LinkUrl") || strings.HasSuffix(field, "Link") || strings.HasSuffix(field, "odata.id"))
}

// serviceFields say nothing of a person, wherever they are.
var serviceFields = vocabularyOf("linenumber номерстроки dataversion period recorder recordtype type тип вид")

func (e entity) rule(name words) *rule {
	if r := e.valueRule(name); r != nil {
		return r
	}
	if e.isClassifier() || !e.isUnknown() && name.String() == "owner" {
		return nil
	}
	switch roleOf(name) {
	case people:
		return personName
	case parties:
		return partyName
	default:
		return nil
	}
}

// valueRule leaves out the fields that only refer to somebody.
func (e entity) valueRule(name words) *rule {
	if e.prefix == "Constant" && name.String() == "value" {
		return entity{}.rule(e.object)
	}
	if e.holdsContacts() {
		if r, ok := contactFields[name.String()]; ok {
			return e.placed(r)
		}
	}
	if r := e.ownRule(name); r != nil {
		return r
	}
	if r := namedRule(name); r != nil {
		return e.placed(r)
	}
	if serviceFields[strings.Join(name, "")] {
		return nil
	}
	if e.holdsPapers() && name.has(paperFields) {
		return passport
	}
	return e.placed(e.detail())
}

// contactFields are the copies of a contact that their names do not give away.
var contactFields = map[string]*rule{
	"представление": contactValue, "presentation": contactValue, "значение": contactCopy, "value": contactCopy,
	"значения полей": contactCopy, "доменное имя сервера": contactCopy, "регион": address, "город": address,
}

var paperFields = vocabularyOf("серия номер сер ном выд выдачи выдан подразделения представление presentation срок")

// detail gives the rule of a section that spells out one value, as Адреса or passport does.
func (e entity) detail() *rule {
	if e.holdsContacts() || holderOf(e.section) != things {
		return nil
	}
	return namedRule(e.section)
}

// placed fits an address to whose it is.
func (e entity) placed(r *rule) *rule {
	switch {
	case r != address:
		return r
	case e.holder == parties || e.isUnknown():
		return ownAddress
	case e.holder == things && e.object.fit(premises):
		return workAddress
	}
	return r
}

var (
	itemNouns      = vocabularyOf("description presentation наименование наименования название представление name")
	itemAdjectives = vocabularyOf(`description presentation наименование наименования название представление name полное
		сокращенное краткое международное служебное рабочее публичное уточнение язык для печати поиска на английском display short`)
	technical     = vocabularyOf("регистров отбор отборы настройки параметры реквизиты поля колонки показатели")
	traderNumbers = patternOf("свидетельство номер, регистрационный номер пфр|фсс|сфр|тфомс")
)

// ownRule knows the fields whose meaning depends on the entity.
func (e entity) ownRule(name words) *rule {
	whole := name.String()
	if e.isUnknown() && len(e.section) == 0 {
		switch whole {
		case "представление", "значение", "значения полей":
			return maybeContact
		case "серия", "номер", "дата выдачи", "код подразделения":
			return passportPart
		}
	}
	if name.has(itemNouns) && name.within(itemAdjectives) || whole == "ссылка" && !e.isUnknown() && len(e.section) == 0 {
		return e.itemRule()
	}
	aboutSomebody := e.holder == people || e.holder == parties
	switch {
	case whole == "имя" && !e.isClassifier() && !e.section.has(technical):
		return givenName
	case whole == "основные сведения" && (aboutSomebody || e.isUnknown()):
		return otherContact
	case e.mayCopyPapers() && !e.holdsPapers() && e.detail() == nil &&
		(whole == "номер документа" || whole == "дата выдачи документа"):
		return passportPart
	case e.holder == parties && whole == "регистрационный номер":
		return registration
	case e.holder == parties && name.fit(traderNumbers):
		return traderPapers
	case (e.holder == people || e.holder == cards) && (whole == "штрих код" || whole == "штрихкод"),
		e.holder == cards && whole == "номер":
		return card
	case e.holder == accounts && whole == "номер счета":
		return itemAccount
	case e.holder == vehicles && (whole == "code" || whole == "регистрационный номер"):
		return plate
	}
	return nil
}

var itemRules = map[holder]*rule{people: itemPerson, parties: itemParty, accounts: itemAccount, cards: card, vehicles: plate}

// itemRule gives the rule for the name of the entity's own items.
func (e entity) itemRule() *rule {
	switch {
	case e.closure() == Bulk:
		return blob
	case e.holdsPapers() || e.detail() != nil:
		return nil
	case e.isUnknown():
		return itemUnknown
	}
	return itemRules[e.holder]
}

// takes reports whether a value of the kind can be what the rule is about.
func (r *rule) takes(kind Kind) bool {
	if r.test == custom {
		return kind != Flag && kind != Key
	}
	switch kind {
	case Text:
		return true
	case Number:
		return r.holds != pii.Person && r.holds != pii.BirthPlace
	case Date:
		return r.holds == pii.BirthDate || r.holds == pii.Passport || r.holds == pii.Document
	default:
		return false
	}
}
