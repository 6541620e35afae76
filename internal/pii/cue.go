package pii

import "zavesa/internal/pii/lex"

// A cue is a set of meanings that the words around a candidate can have.
type cue uint32

const (
	cueINN cue = 1 << iota
	cueOGRN
	cueSNILS
	cuePassport
	cueSeries
	cueNumber
	cueIssued
	cueDepartment
	cuePhone
	cueCard
	cueCardCode
	cueAccount
	cuePolicy
	cueDocument // names an identity document by itself
	cuePaper    // is an identity document only beside a cueCivil
	cueCivil
	cueLicence
	cueBirth
	cueHome
	cueVehicle
	cueIP
	cueVersion
	cueOrdinary // names a number that is nobody's personal data
	cueUnit     // follows an amount
)

var cues = lex.NewLexicon(map[cue]string{
	cueINN:        "инн иин inn tin налогоплательщик* налогов/ый/ого/ому",
	cueOGRN:       "огрн* ogrn*",
	cueSNILS:      "снилс* snils пфр сфр страхов/ой/ого/ому/ым/ое/ом пенсионн/ое/ого/ом",
	cuePassport:   "паспорт* пасп passport*",
	cueSeries:     "сери/я/и/ю/ей сер series",
	cueNumber:     "номер//а/у/ом/е ном n no number",
	cueIssued:     "выдан//а/о/ный/ного/ным",
	cueDepartment: "подразделени* подр кп",
	cuePhone: `тел телефон* тлф моб мобильн* сот сотов* факс* звон* позвон* перезвон* phone tel mobile fax
		whatsapp ватсап* вотсап* viber вайбер* telegram телеграм* сбп`,
	cueCard:     "карт/а/ы/е/у/ой/очка/очки/очке/очку/очкой кредитк* card visa mastercard maestro unionpay amex pan",
	cueCardCode: "cvv cvc пин pin пинкод*",
	cueAccount:  "счет//а/у/е/ом сч рс лс account",
	cuePolicy:   "полис//а/у/ом/е омс дмс осаго каско енп",
	cueDocument: "загран* удостоверени* водительск* ву внж рвп жительство военник* миграционн*",
	cuePaper:    "свидетельств* св билет*",
	cueCivil:    "рождении браке брака смерти военн*",
	cueLicence:  "прав//а/ах/ами",
	cueBirth:    "рождени* рожд рожден//а родил/ся/ась родивш* др birth* born dob",
	cueHome:     "прожива* прожив проживани* пропис* жив/у/ет/ем/ут жительств* домашн*",
	cueVehicle:  "госномер* гос грз гн автомоб* авто машин* тягач* прицеп*",
	cueIP:       "ip ipv айпи хост* host сервер* server адрес*",
	cueVersion:  "верси* version ver v релиз* release сборк* build платформ* редакци* пункт* п пп оквэд окпд",
	cueOrdinary: `сумм* итог/о/и цен/а/е/ы/у/ой стоимост* остат/ок/ка штрихкод* штрих шк ean gtin upc barcode imei
		артикул* арт sku заказ//а/у/е накладн* договор//а/у/е/ом фактур* акт//а/у/е упд чек//а/у поручени* заявк*
		обращения заявления дела 		кпп бик окпо октмо окато кбк уин гтд трек* парти/я/и серийн* инвентарн* заводск*`,
	cueUnit: "руб рубл* коп копе* тыс млн млрд шт штук* кг rub usd eur",
})

func (p *pass) cueOf(it lex.Item) cue {
	if it.Kind != lex.Word {
		return 0
	}
	return cues.ByStart(it.In(p.text))
}

// A context is what the words before a candidate say of it.
type context struct {
	// near are the cues that label it; far also has those that merely come earlier.
	near, far cue
	// ordinary is set when its own label is one such as «штрихкод».
	ordinary bool
}

const (
	nearWords       = 3
	farWords        = 10
	maxContextItems = 32
)

// contextBefore reads back to the first word that names an ordinary number.
// A word stops being near once it has a number of its own, unless the
// candidate goes on that number's list.
func (p *pass) contextBefore(at int) (c context) {
	words, taken, listed := 0, false, false
	it := lex.Prev(p.text, at)
	for range maxContextItems {
		if it.Kind == lex.Edge || words == farWords {
			break
		}
		switch it.Kind {
		case lex.Digits:
			listed = true
			taken = taken || words > 0
		case lex.Word:
			meaning := p.cueOf(it)
			if it.Len() <= len("я") {
				meaning |= p.abbreviation(it)
			}
			if meaning&cueOrdinary != 0 && !p.pairedWithINN(it) {
				c.ordinary = words == 0 && !listed
				return c
			}
			if meaning&cuePaper != 0 && c.far&cueCivil != 0 || meaning&cueCivil != 0 && c.far&cuePaper != 0 {
				meaning |= cueDocument
				words-- // the two words are one label
			}
			// A brand takes the label for itself: «телефон Nokia 105220».
			taken = taken || meaning == 0 && isLatinWord(p.text, it) && !p.isSeries(it)
			c.far |= meaning
			if words < nearWords && !taken {
				c.near |= meaning
			}
			if meaning != cueNumber && !p.isSeries(it) {
				words++
			}
		}
		it = p.prev(it)
	}
	return c
}

// cuesAfter gives the cues of the next few words, up to the next number.
func (p *pass) cuesAfter(at int) (c cue) {
	it := lex.Next(p.text, at)
	for range nearWords + 1 {
		if it.Kind == lex.Digits || it.Is('\n') {
			break
		}
		c |= p.cueOf(it)
		it = p.next(it)
	}
	return c
}

// isSeries tells the letters of a document's series, such as «IV» or «МЮ».
func (p *pass) isSeries(it lex.Item) bool {
	word := it.In(p.text)
	return it.Kind == lex.Word && len(word) <= len("МЮ") && lex.CaseOf(word) == lex.Upper && word != "РФ" && p.cueOf(it) == 0
}

// pairedWithINN tells the second half of «ИНН/КПП».
func (p *pass) pairedWithINN(word lex.Item) bool {
	mark := p.prev(word)
	return mark.Kind == lex.Mark && p.cueOf(p.prev(mark))&cueINN != 0
}

// abbreviation reads a letter as the end of «в/у» or «д.р.», or as «т.» for a phone.
func (p *pass) abbreviation(letter lex.Item) cue {
	mark := p.prev(letter)
	if first := p.prev(mark); (mark.Is('/') || mark.Is('.')) && first.Kind == lex.Word && first.Len() <= len("я") {
		return cues.ByStart(first.In(p.text) + letter.In(p.text))
	}
	if s := letter.In(p.text); (s == "т" || s == "Т") && mark.Kind != lex.Digits && p.next(letter).Is('.') {
		return cuePhone
	}
	return 0
}
