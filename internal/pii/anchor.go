package pii

import "zavesa/internal/pii/lex"

// An anchor is a set of roles that a word can have in an address or beside a secret.
type anchor uint32

const (
	anchorStreet     anchor = 1 << iota
	anchorSureStreet        // has no other meaning, so needs no house after it
	anchorContracted        // is a street only with a hyphen: б-р
	anchorHouse
	anchorFlat
	anchorSecret
	anchorScheme // of an Authorization header
	anchorKey    // starts a well-known kind of key

	anchorUnit
	anchorPlace
	anchorNamePart // is written small inside a street's name
)

var anchors = lex.NewLexicon(map[anchor]string{
	anchorStreet | anchorSureStreet: `ул улиц/а/е/у/ей просп проспект//а/е/у переул/ок/ка/ке/ку бульвар//а/е/у
		наб мкр мкрн микрорайон//а/е`,
	anchorStreet:     "улицы пр пер пл площад/ь/и ш шоссе проезд//а/е набережн/ая/ой/ую бул туп тупик алле/я/е тракт//е",
	anchorContracted: "б",
	anchorHouse:      "д дом//а/е вл влд двлд владение",
	anchorFlat:       "кв квартир/а/е/ы/у",
	anchorUnit:       "к кор корп корпус стр строен строение оф офис пом помещ помещение комн ком комната каб эт этаж подъезд",
	anchorPlace:      "г гор город с село пос п поселок пгт дер деревня ст станица обл область край респ республика район",
	anchorNamePart:   "вал лет",
	anchorSecret:     "парол/ь/я/ем/ю password passwd pwd pass secret секрет токен//а/ом token apikey key ключ слово",
	anchorScheme:     "bearer basic",
	anchorKey:        "eyj* akia* ghp gho glpat sk xoxb xoxp begin",
})

func (p *pass) anchorOf(it lex.Item) anchor {
	if it.Kind != lex.Word {
		return 0
	}
	return anchors.ByStart(it.In(p.text))
}

// atAnchor offers a word to the rules that start from a keyword.
func (p *pass) atAnchor(word lex.Item) hit {
	switch role := anchors.ByStart(word.In(p.text)); {
	case role == 0:
	case role&(anchorSecret|anchorScheme|anchorKey) != 0:
		return p.secret(word, role)
	case word.Start < p.addressEnd:
	case role&(anchorStreet|anchorContracted) != 0:
		return p.street(word, role)
	case role&(anchorHouse|anchorFlat) != 0:
		return p.house(word, role)
	}
	return hit{}
}
