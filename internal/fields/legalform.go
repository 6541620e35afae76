package fields

import (
	"slices"
	"strings"
	"unicode"
)

// Abbreviations count only in capitals: Пао and Зао are also names.
var (
	companyForms = vocabularyOf(`ООО ооо OOO АО ПАО ЗАО ОАО НАО АОЗТ ОДО ТОО ГУП МУП ФГУП ФКУ ГКУ МКУ ГБУ МБУ ГАУ МАУ ФГБУ ФГАУ
		ФГКУ ГБУЗ ГАУЗ ФБУЗ ГБОУ МБОУ МАОУ МКОУ МБДОУ МАДОУ ФГБОУ ФГАОУ ЧОУ НОУ АНО НКО НПО НПП ТСЖ ТСН ЖСК СНТ СПК КПК АКБ
		ИФНС МИФНС УФНС ФНС УФК ПФР ОПФР СФР ОСФР ФСС УФССП LLC LLP LTD Ltd JSC PJSC OJSC CJSC PLC Inc INC GmbH GMBH Corp`)
	traderForms = vocabularyOf("ИП ип Ип ЧП ПБОЮЛ КФХ ГКФХ")

	companyPhrases = []string{
		"общество с ограниченной", "акционерное общество", "унитарное предприятие", "учреждение",
		"некоммерческ", "товарищество", "кооператив", "налоговой службы", "казначейств",
	}
	traderPhrases  = []string{"предпринимател", "фермерск", "самозанят", "нотариус", "адвокат "}
	surnameEndings = []string{"ов", "ев", "ёв", "ин", "ын", "ова", "ева", "ёва", "ина", "ына", "кий", "кая", "ко", "ук", "юк", "ян"}
)

// namedAs reads the legal form in a counterparty's name. A sole trader is a person.
func namedAs(name string) standing {
	found, count, first, last := undecided, 0, "", ""
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if traderForms[word] {
			return individual
		}
		if companyForms[word] {
			found = legalEntity
		}
		if last = word; count == 0 {
			first = word
		}
		count++
	}
	if count == 2 && last == "АО" && looksLikeSurname(first) {
		return undecided // initials without dots
	}
	if count < 2 {
		return found
	}
	lower := strings.ToLower(name)
	has := func(phrase string) bool { return strings.Contains(lower, phrase) }
	switch {
	case found == legalEntity:
		return found
	case slices.ContainsFunc(traderPhrases, has):
		return individual
	case slices.ContainsFunc(companyPhrases, has):
		return legalEntity
	}
	return undecided
}

func looksLikeSurname(word string) bool {
	word = strings.ToLower(word)
	return slices.ContainsFunc(surnameEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}
