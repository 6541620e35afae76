package manage

import (
	"time"

	"zavesa/internal/call"
)

// The refusals of signing in.
var (
	ErrSignIn     = &Error{Code: "unauthorized", Message: "the name, the password or the code is wrong"}
	ErrCodeNeeded = &Error{Code: "code_needed", Message: "enter the six digits from your authenticator app"}
	ErrThrottled  = &Error{Code: "too_many_attempts", Message: "there were too many failed attempts: wait a few minutes"}
	// ErrMustEnrol refuses a session everything but [Service.Me], enrolment and signing out.
	ErrMustEnrol = &Error{Code: "totp_required", Message: "the owner requires a second factor: set up an authenticator app first"}
)

// Credentials are one attempt to sign in.
type Credentials struct {
	Name, Password string
	// Code is needed from someone who has a second factor.
	Code string
	// Address is the request's RemoteAddr, and Device the value of [access.DeviceCookie], if any.
	Address, Device string
}

// A Session is what a browser keeps: Secret in [access.SessionCookie], and Device in [access.DeviceCookie].
type Session struct {
	Secret, Device string
	ExpiresAt      time.Time
	Caller         call.Caller
}
