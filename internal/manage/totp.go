package manage

// An Enrolment is what an authenticator app needs.
type Enrolment struct {
	// Secret is for typing in; URL is the otpauth:// form, and QR a PNG of it.
	Secret, URL string
	QR          []byte
}

// A SignInPolicy holds for everyone's sessions.
type SignInPolicy struct {
	RequireTOTP bool `json:"require_totp"`
}
