package call

// Strictness says how much is masked. Any value that is not listed acts as [Strict].
type Strictness string

// The levels of strictness. Only a role can be [Inherit].
const (
	Off      Strictness = "off"
	Moderate Strictness = "moderate"
	Strict   Strictness = "strict"
	Inherit  Strictness = "inherit"
)

// Covers reports whether s masks everything that level does.
func (s Strictness) Covers(level Strictness) bool { return s.rank() >= level.rank() }

func (s Strictness) rank() int {
	switch s {
	case Off:
		return 0
	case Moderate:
		return 1
	default:
		return 2
	}
}

// NameMode says how hard names are looked for in free text. Any value that is
// not listed acts as [NamesAggressive].
type NameMode string

// The modes of name detection.
const (
	NamesOff        NameMode = "off"
	NamesBalanced   NameMode = "balanced"
	NamesAggressive NameMode = "aggressive"
)

// Verbosity says how much of a masked reply is kept.
type Verbosity string

// The levels of verbosity.
const (
	Compact  Verbosity = "compact"
	Standard Verbosity = "standard"
	Full     Verbosity = "full"
)
