package pii

import "zavesa/internal/pii/lex"

var (
	ruleINNPerson      = &rule{id: "inn.person", typ: INN}
	ruleINNCompany     = &rule{id: "inn.company", typ: INN, strictOnly: true}
	ruleOGRNIP         = &rule{id: "ogrnip", typ: OGRNIP}
	ruleOGRN           = &rule{id: "ogrn", typ: OGRN, strictOnly: true}
	ruleSNILS          = &rule{id: "snils", typ: SNILS}
	rulePassport       = &rule{id: "passport", typ: Passport}
	ruleDepartment     = &rule{id: "passport.department", typ: Passport}
	rulePhone          = &rule{id: "phone.ru", typ: Phone}
	rulePhoneAbroad    = &rule{id: "phone.international", typ: Phone}
	rulePhoneLocal     = &rule{id: "phone.local", typ: Phone}
	ruleCard           = &rule{id: "card", typ: Card}
	ruleCardCode       = &rule{id: "secret.pin", typ: Secret}
	ruleAccountPerson  = &rule{id: "account.person", typ: Account}
	ruleAccountCompany = &rule{id: "account.company", typ: Account, strictOnly: true}
	rulePolicy         = &rule{id: "policy", typ: Policy}
	ruleDocument       = &rule{id: "document", typ: Document}
)

// A numberRule takes a number of min to max digits when all that it names holds.
type numberRule struct {
	*rule
	min, max int
	shape    func(number) bool
	checksum func(number) bool
	// near, far and after each ask for one of their cues: as the number's
	// label, anywhere shortly before it, and among the next words.
	near, far, after cue
}

// numberRules are tried in order. A label beats a checksum, a checksum beats a
// keyword further off.
var numberRules = []numberRule{
	{rule: rulePhone, min: 11, max: 11, shape: russianPhoneWithPlus},
	{rule: rulePhoneAbroad, min: 9, max: 15, shape: internationalPhone},

	{rule: ruleINNPerson, min: 12, max: 12, near: cueINN},
	{rule: ruleINNCompany, min: 10, max: 10, near: cueINN},
	{rule: ruleOGRNIP, min: 15, max: 15, near: cueOGRN},
	{rule: ruleOGRN, min: 13, max: 13, near: cueOGRN},
	{rule: rulePolicy, min: 6, max: 20, shape: serial, near: cuePolicy},
	{rule: ruleSNILS, min: 11, max: 11, near: cueSNILS},
	{rule: ruleDocument, min: 6, max: 12, shape: serial, near: cueDocument},
	{rule: rulePassport, min: 9, max: 10, shape: serial, near: cuePassport},
	{rule: ruleDocument, min: 10, max: 10, shape: serial, near: cueLicence},
	{rule: ruleCard, min: 16, max: 19, shape: cardGroups, near: cueCard},
	{rule: rulePhone, min: 10, max: 11, shape: dialled, near: cuePhone},
	{rule: ruleCardCode, min: 3, max: 6, shape: unbroken, near: cueCardCode},

	{rule: ruleAccountPerson, min: 20, max: 20, shape: personalAccount},
	{rule: ruleAccountCompany, min: 20, max: 20, shape: companyAccount},
	{rule: ruleCard, min: 15, max: 19, shape: bankCard, checksum: luhn},
	{rule: ruleOGRNIP, min: 15, max: 15, shape: soleTraderNumber, checksum: ogrnipChecksum},
	{rule: ruleINNPerson, min: 12, max: 12, shape: unpadded, checksum: innChecksum},
	{rule: rulePhone, min: 10, max: 11, shape: russianPhone},
	{rule: ruleSNILS, min: 11, max: 11, shape: snilsGroups, checksum: snilsChecksum},

	{rule: ruleAccountCompany, min: 20, max: 20, shape: clientAccount, near: cueAccount},
	{rule: ruleINNPerson, min: 12, max: 12, shape: serial, far: cueINN},
	{rule: ruleINNCompany, min: 10, max: 10, checksum: innChecksum, far: cueINN},
	{rule: ruleSNILS, min: 11, max: 11, shape: serial, far: cueSNILS},
	{rule: rulePolicy, min: 16, max: 16, far: cuePolicy},
	{rule: ruleCard, min: 16, max: 16, shape: cardGroups, far: cueCard},
	{rule: rulePassport, min: 10, max: 10, shape: serial, far: cuePassport},
	{rule: ruleDocument, min: 9, max: 10, shape: seriesAndNumber, far: cueDocument},
	{rule: rulePassport, min: 10, max: 10, shape: seriesAndNumber, near: cueSeries},
	{rule: rulePassport, min: 10, max: 10, shape: seriesAndNumber, after: cueIssued | cuePassport},
	{rule: rulePassport, min: 10, max: 10, shape: likelyPassport},
	{rule: ruleDepartment, min: 6, max: 6, shape: departmentCode, far: cuePassport | cueIssued},
	{rule: ruleDepartment, min: 6, max: 6, shape: departmentCode, near: cueDepartment},
	{rule: ruleDepartment, min: 6, max: 6, shape: serial, near: cueDepartment, far: cuePassport | cueIssued},
	{rule: rulePassport, min: 6, max: 8, shape: unbroken, near: cuePassport | cueNumber | cueSeries, far: cuePassport},
	{rule: rulePassport, min: 4, max: 4, shape: serial, near: cueSeries, far: cuePassport},
	{rule: ruleDocument, min: 6, max: 9, shape: unbroken, near: cueNumber | cueSeries, far: cueDocument},
	{rule: rulePassport, min: 4, max: 4, shape: serial, near: cueSeries, after: cueNumber},
	{rule: rulePassport, min: 6, max: 6, shape: serial, near: cueNumber, far: cueSeries},
	{rule: ruleSNILS, min: 11, max: 11, shape: snilsGroups, after: cueSNILS},
	{rule: rulePhone, min: 10, max: 10, shape: mobileDigits, far: cuePhone},
	{rule: rulePhoneAbroad, min: 11, max: 12, shape: dialled, near: cuePhone},
	{rule: rulePhoneLocal, min: 5, max: 7, shape: localPhone, near: cuePhone},
}

var rulesByLength = func() (index [maxDigits + 1][]*numberRule) {
	for i, r := range numberRules {
		for length := r.min; length <= r.max; length++ {
			index[length] = append(index[length], &numberRules[i])
		}
	}
	return index
}()

// A judge tries the rules on the runs of groups that share a start. It reads
// their context once, and only when a shape fits.
type judge struct {
	*pass
	start int
	// glued is set when a word touches the number, which then needs a keyword.
	glued   bool
	context context
	read    bool
}

func (j *judge) ruleFor(n *number, end int) *rule {
	rules := rulesByLength[n.length]
	if len(rules) == 0 || j.goesOn(end) {
		return nil
	}
	for _, r := range rules {
		if (r.shape == nil || r.shape(*n)) && (r.checksum == nil || r.checksum(*n)) && j.fits(r, n, end) {
			return r.rule
		}
	}
	return nil
}

func (j *judge) fits(r *numberRule, n *number, end int) bool {
	if !j.read {
		j.context, j.read = j.contextBefore(j.start), true
	}
	c := j.context
	if !hasOneOf(c.near, r.near) || !hasOneOf(c.far, r.far) {
		return false
	}
	next := lex.Next(j.text, end)
	if next.Is('₽') || j.cueOf(next)&cueUnit != 0 && n.length < 11 {
		return false
	}
	if r.after != 0 && j.cuesAfter(end)&r.after == 0 {
		return false
	}
	// Only a phone's own punctuation outweighs a label such as «заказ».
	return r.near|r.far != 0 || !c.ordinary && !j.glued || r.typ == Phone && (n.plus || n.groups > 2)
}

func hasOneOf(have, want cue) bool { return want == 0 || have&want != 0 }
