package manage

import (
	"zavesa/internal/call"
)

// Me is who is asking, and what every page needs to know.
type Me struct {
	User        string            `json:"user"`
	Role        string            `json:"role"`
	Permissions []call.Permission `json:"permissions"`
	Owner       bool              `json:"owner"`
	SignInState
	TOTPRequired bool `json:"totp_required"`
	// MustEnrol sessions get [ErrMustEnrol], and none of what follows.
	MustEnrol bool        `json:"must_enrol"`
	Bases     []BaseLabel `json:"bases"`
	// MaskingOff is TRUST_ENABLED=false. UnmaskedRoles are set to off, and are
	// named only to those who manage settings or people, or read the audit.
	MaskingOff    bool     `json:"masking_off"`
	UnmaskedRoles []string `json:"unmasked_roles"`
}

// A SignInState says what a person signs in with.
type SignInState struct {
	HasPassword bool `json:"has_password"`
	HasTOTP     bool `json:"has_totp"`
}

// A BaseLabel is what anyone to whom a base is open may know of it.
type BaseLabel struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Production bool   `json:"production"`
	ReadOnly   bool   `json:"safe_read_only"`
}

// A Switch says what the actor may do with a base's read-only mode.
type Switch struct {
	BaseLabel
	// MayLift says whether the actor could lift the mode, be it on now or not.
	MayEnable, MayLift bool
	// Lifters names the enabled people who hold the lifting right for this base.
	Lifters []string
}
