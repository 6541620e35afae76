package names

import (
	"strings"

	"zavesa/internal/pii/lex"
)

// A trait is a set of things known about a word.
type trait uint32

const (
	given trait = 1 << iota
	fatherStem
	surnameEnding
	ordinaryWord   // never a part of a name
	lookalike      // an ordinary word that ends as a surname or a patronymic does
	ordinaryEnding // seldom ends a surname
	shorthand      // two letters that are written with dots: т.д., и.о.
	neverInitial
	dedication
	shortDedication

	masculine
	feminine
	doubtful // a patronymic only if the father's name is known: Ильич, but not кирпич
	turkic
)

var patronymics = lex.NewLexicon(map[trait]string{
	masculine: "*ович//а/у/ем/е *евич//а/у/ем/е",
	feminine:  "*овн/а/ы/е/у/ой *евн/а/ы/е/у/ой",
	turkic:    "*глы *глу *ызы *изи *улы *улу *гли оглы оглу огли угли кызы гызы кизи улы уулу",
	doubtful: `*льич//а/у/ем/е *мич//а/у/ом/ем/е *кич//а/у/ом/ем/е *итич//а/у/ем/е *ввич//а/у/ем/е
		*иничн/а/ы/е/у/ой *итичн/а/ы/е/у/ой *ввичн/а/ы/е/у/ой`,
})

var words = lex.NewLexicon(map[trait]string{
	given:      declineAll(maleNames + femaleNames),
	fatherStem: fatherStems(maleNames) + irregularFathers,
	surnameEnding: `*ов//а/у/ым/е/ой/ы *ев//а/у/ым/е/ой/ы *ин//а/у/ым/е/ой *ын//а/у/ым/е/ой
		*ск/ий/ая/ого/ому/им/ом/ой/ую/их *цк/ий/ая/ого/ому/им/ом/ой/ую/их *енко *ько *чук//а/у/ом/е *юк//а/у/ом/е
		*ян//а/у/ом/е *швили *дзе *ович//а/у/ем/е *евич//а/у/ем/е`,
	ordinaryEnding: `*ал//а/и/о *ял//а/и/о *ил//а/и/о *ался *ился *лась *лись *ать *ить *ять *еть *ться *ется *ает *яет *ует *айте *ите
		*ени/е/я/ю/ем/и *ани/е/я/ю/ем/и *ци/я/и/ю/ей *ост/ь/и/ью *ств/о/а/у/ом/е *тел/ь/я/ю/ем/е/и/ей *щик//а/у/ом
		*тор//а/у/ом *ист//а/у/ом *лог//а/у/ом *ющ/ий/ая/его/ей/ему *енн/ый/ая/ого/ой/ому *ован//а/о/ы *ено`,
	ordinaryWord:    ordinaryWords,
	lookalike:       lookalikes,
	shorthand:       "тд тп те тк тч тн то ио гр др уе нэ мп вт пп гг ао мо гп го вв жд ст лс кв рп",
	neverInitial:    "ъ ь ы",
	dedication:      "имени",
	shortDedication: "им ул",
})

// hasKnownFather reports whether a patronymic is made from a listed name.
func hasKnownFather(patronymic string) bool {
	return words.ByStart(patronymic)&fatherStem != 0
}

// declineAll gives lexicon entries for every case of the given names.
func declineAll(list string) string {
	var entries []string
	for name := range strings.FieldsSeq(list) {
		stem, last := cutLast(name)
		switch last {
		case "а":
			entries = append(entries, stem+"/а/ы/и/е/у/ой/ей")
		case "я":
			entries = append(entries, stem+"/я/и/е/ю/ей")
		case "й", "ь":
			entries = append(entries, name, stem+"/я/ю/ем/е/и/ью")
		default:
			entries = append(entries, name+"//а/у/ом/ем/е")
		}
	}
	return strings.Join(entries, " ")
}

// fatherStems gives lexicon entries for the patronymics of male names.
func fatherStems(list string) string {
	var entries []string
	for name := range strings.FieldsSeq(list) {
		switch stem, last := cutLast(name); last {
		case "а", "я":
			entries = append(entries, stem+"/ович*/овн*")
		case "й", "ь":
			entries = append(entries, stem+"/евич*/евн*")
			if short, ok := strings.CutSuffix(stem, "и"); ok {
				entries = append(entries, short+"/ьевич*/ьевн*")
			}
		default:
			entries = append(entries, name+"/ович*/овн*")
		}
	}
	return strings.Join(entries, " ")
}

func cutLast(name string) (stem, last string) {
	at := len(name) - len("я")
	return name[:at], name[at:]
}
