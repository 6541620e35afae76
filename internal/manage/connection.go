package manage

// A Stage is one thing that must work for a base to be read.
type Stage string

// The stages, in the order in which they are shown.
const (
	Reachable Stage = "reachable"
	SignedIn  Stage = "signed_in"
	Published Stage = "published"
	Exposed   Stage = "exposed"
)

// A Step is a stage and how it went. One that neither passed nor failed was not reached.
type Step struct {
	Stage Stage `json:"stage"`
	// Title is in Russian.
	Title  string `json:"title"`
	Passed bool   `json:"passed"`
	Failed bool   `json:"failed"`
}

// A Connection is the outcome of a test. Cause and Remedy are in Russian, and quote nothing from 1C.
type Connection struct {
	OK     bool   `json:"ok"`
	Steps  []Step `json:"steps"`
	Sets   int    `json:"sets"`
	Cause  string `json:"cause,omitempty"`
	Remedy string `json:"remedy,omitempty"`
}
