package query

import (
	"regexp"
	"slices"
	"strings"

	"zavesa/internal/fields"
	"zavesa/internal/odata"
	"zavesa/internal/pii"
)

// A level says what a query may do with a field.
type level uint8

const (
	// open is a number, a date, a flag or a document's number.
	open level = iota
	// unclassed may mention a person: it is scanned, and no column may slice it.
	unclassed
	// reference leads to a person. 1C compares and orders it by key, and shows it by name.
	reference
	// protected may only be shown whole, or be equal to something.
	protected
)

// An origin is a field of a table.
type origin struct {
	// name is as the caller typed it, and property as the rules know it.
	entity, name, property string
	// target is the set behind a reference or a section, if it is known.
	target string
	isKey  bool
	level  level
	class  fields.Class
	// types are those of the tokens that it can hold.
	types           []pii.Type
	sparesCompanies bool
	// isPay is set for a wage amount.
	isPay bool
	// shown is the presentation of a reference.
	shown *origin
}

func (o *origin) isHidden() bool { return o.level >= reference }

type fieldKey struct{ entity, name string }

// twins are the standard fields that the rules know under one of two names.
var twins = func() map[string][]string {
	byName := map[string][]string{}
	for pair := range strings.FieldsSeq(`Ссылка=Ref Наименование=Description Представление=Presentation Код=Code Номер=Number Дата=Date
		Период=Period Владелец=Owner Родитель=Parent Регистратор=Recorder Значение=Value ЭтоГруппа=IsFolder Счет=Account
		СчетДт=AccountDr СчетКт=AccountCr КорСчет=BalancedAccount`) {
		russian, english, _ := strings.Cut(pair, "=")
		byName[odata.Fold(russian)] = []string{russian, english}
		byName[odata.Fold(english)] = []string{russian, english}
	}
	return byName
}()

// standard gives a name in lower case, and a standard field's in Russian.
func standard(name string) string {
	if twin, ok := twins[odata.Fold(name)]; ok {
		name = twin[0]
	}
	return odata.Fold(name)
}

// spell gives the spellings under which the rules may know a name: 1C ignores letter case and they do not.
func (a *analysis) spell(name string) []string {
	if twin, ok := twins[odata.Fold(name)]; ok {
		return twin
	}
	if _, ok := a.spellings[name]; !ok {
		a.spellings[name] = []string{name}
		if a.spend(stepsPerName/4 + len(name)) {
			a.spellings[name] = slices.Compact([]string{fields.Respell(name), name})
		}
	}
	return a.spellings[name]
}

// entities gives the spellings of a set's name.
func (a *analysis) entities(entity string) []string {
	kind, object, _ := strings.Cut(entity, "_")
	if a.set(entity) != nil || twins[odata.Fold(object)] != nil {
		return []string{entity}
	}
	// A vendor's mark is told by its letter case, and its object from a section by that.
	spelled := a.spell(object)[0]
	all := []string{entity, kind + "_" + spelled}
	if mark, rest, ok := strings.Cut(spelled, "_"); ok {
		all = append(all, kind+"_"+strings.ToLower(mark)+"_"+rest)
	}
	return slices.Compact(all)
}

func (a *analysis) set(entity string) *odata.Set {
	if a.Schema == nil {
		return nil
	}
	if records := a.Schema.Set(entity + "_RecordType"); records != nil {
		return records
	}
	return a.Schema.Set(entity)
}

// field classes a field of a set, by the schema if it has the field and by names if not.
func (a *analysis) field(entity, name string) *origin {
	key := fieldKey{entity, name}
	if o, ok := a.fields[key]; ok {
		return o
	}
	o := &origin{entity: entity, name: name, property: a.spell(name)[0], level: unclassed}
	if a.fields[key] = o; !a.spend(stepsPerName) {
		return o
	}
	var declared *odata.Field
	if set := a.set(entity); set != nil {
		declared = set.Row.Find(name)
	}
	switch {
	case standard(name) == "ссылка":
		a.refer(o, a.ownerOf(entity))
	case declared != nil:
		a.byType(o, declared)
	default:
		a.byName(o)
	}
	return o
}

// ownerOf gives the object whose tabular section the set is, or else the set.
func (a *analysis) ownerOf(entity string) string {
	if owner, ok := a.owners[entity]; ok {
		return owner
	}
	return entity
}

// refer makes the origin a reference to an item of the set.
func (a *analysis) refer(o *origin, set string) {
	o.target, o.isKey = set, true
	a.classify(o, reference, fields.Text, a.classOf(set, "Presentation", "Description"))
}

// classOf gives the strictest class that any spelling has. An administrator's rule comes first.
func (a *analysis) classOf(entity string, names ...string) (found fields.Class) {
	rank := func(c fields.Class) int {
		return slices.Index([]bool{c.IsCustom(), c.Form == fields.Exempt, c.IsClassed() && !c.NeedsRow(), c.IsClassed(), c.Form == fields.Plain, true}, true)
	}
	for i, e := range a.entities(entity) {
		for j, name := range names {
			class := a.Masker.Class(e, name)
			if i+j == 0 || rank(class) < rank(found) && (class.IsClassed() || class.Form == fields.Exempt) {
				found = class
			}
		}
	}
	if found.NeedsRow() {
		// The caller picks the columns, and would leave out those that give the row away.
		if types := a.Masker.VerdictOf(found, fields.Text).Types; len(types) > 0 {
			return fields.Masked("field."+string(types[0]), types[0])
		}
	}
	return found
}

// classify gives the origin its class, and the level if that class masks anything.
func (a *analysis) classify(o *origin, ifMasked level, kind fields.Kind, class fields.Class) {
	verdict := a.Masker.VerdictOf(class, kind)
	o.class, o.types, o.sparesCompanies = class, verdict.Types, verdict.Treatment == fields.MaskUnlessCompany
	switch {
	case verdict.Treatment != fields.Scan:
		o.level = ifMasked
	case kind != fields.Text || class.Form == fields.Exempt || isOpenText(o):
		o.level = open
	default:
		o.level = unclassed
	}
	if o.shown = o; o.level == reference {
		shown := *o
		shown.level, shown.isKey, shown.shown = protected, false, &shown
		o.shown = &shown
	}
}

func isOpenText(o *origin) bool {
	kind, _, _ := strings.Cut(o.entity, "_")
	name := standard(o.name)
	return kind == "Document" && name == "номер" || kind == "ChartOfAccounts" && name == "код" || name == "дата" || name == "период"
}

var kindsOfTypes = map[odata.Type]fields.Kind{
	odata.Number: fields.Number, odata.Int64: fields.Number, odata.DateTime: fields.Date, odata.Boolean: fields.Flag,
}

func (a *analysis) byType(o *origin, f *odata.Field) {
	o.property = strings.TrimSuffix(f.Name, "_Key")
	o.isPay = f.Type != odata.GUID && f.Section == nil && fields.IsPayField(o.entity, f.Name)
	class := a.classOf(o.entity, f.Name)
	switch {
	case f.Section != nil:
		o.target, a.owners[f.Section.Entity] = f.Section.Entity, o.entity
	case f.Type == odata.Binary:
		a.classify(o, protected, fields.Text, a.Masker.Class("", "_Base64Data"))
	case f.Composite && (class.IsCustom() || class.IsClassed() && !fields.IsRole(f.Name)):
		a.classify(o, protected, fields.Text, class)
	case f.Type == odata.GUID || f.Composite:
		if o.isKey = !f.Composite; f.Target != nil {
			o.target = f.Target.Name
		}
		a.classify(o, reference, fields.Text, a.Masker.PresentedClass(a.Schema, a.set(o.entity).Name, o.property))
	default:
		a.classify(o, protected, kindsOfTypes[f.Type], class)
	}
}

var (
	// anybody names a field that may refer to anything. The first analytics of an account is the one that holds people.
	anybody       = regexp.MustCompile(`^(объект|(кор)?субконто(дт|кт)?1|(balanced)?extdimension(dr|cr)?1)$`)
	propertyValue = regexp.MustCompile(`^(значение|текстоваястрока)$`)
)

func (a *analysis) byName(o *origin) {
	names, name := a.spell(o.name), standard(o.name)
	for _, entity := range a.entities(o.entity) {
		o.isPay = o.isPay || slices.ContainsFunc(names, func(name string) bool { return fields.IsPayField(entity, name) })
	}
	class := a.classOf(o.entity, names...)
	holdsValue := slices.ContainsFunc(names, func(name string) bool { return a.classOf(o.entity, name).IsClassed() && !fields.IsRole(name) })
	owner, isSection := a.owners[o.entity]
	switch somebody := slices.IndexFunc(names, fields.MayReferToSomebody); {
	case class.IsCustom() || class.Form == fields.Exempt || holdsValue:
		a.classify(o, protected, fields.Text, class)
	case class.IsClassed():
		a.classify(o, reference, fields.Text, class)
	case name == "родитель":
		o.target, o.isKey = o.entity, true
		a.classify(o, reference, fields.Text, a.Masker.PresentedClass(nil, a.entities(o.entity)[min(1, len(a.entities(o.entity))-1)], "Parent"))
	case anybody.MatchString(name):
		a.classify(o, reference, fields.Text, a.anyReference.class)
	case somebody >= 0:
		a.classify(o, reference, fields.Text, a.Masker.PresentedClass(nil, "", names[somebody]))
	case isSection && propertyValue.MatchString(name) && a.holdsPeople(owner):
		// What such a value is, only the name of its property says.
		a.classify(o, protected, fields.Text, fields.Masked("field.contact", pii.Contact))
	default:
		a.classify(o, protected, fields.Text, class)
	}
}

func (a *analysis) holdsPeople(set string) bool {
	verdict := a.Masker.VerdictOf(a.classOf(set, "Description"), fields.Text)
	return verdict.Treatment == fields.Mask && slices.Contains(verdict.Types, pii.Person)
}
