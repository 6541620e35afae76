package manage

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"zavesa/internal/call"
)

// An Error is a refusal. Its message says what to do, and holds no person's
// name and no secret. With [errors.Is] it matches the sentinel of its code.
type Error struct {
	Code    call.Code `json:"code"`
	Message string    `json:"message"`
}

// The kinds of refusal.
var (
	ErrForbidden   = &Error{call.Forbidden, "a right is missing"}
	ErrInvalid     = &Error{call.InvalidArgument, "the request is not valid"}
	ErrTooLarge    = &Error{call.TooLarge, "the request is too large"}
	ErrNotFound    = &Error{"not_found", "there is no such thing"}
	ErrExists      = &Error{"already_exists", "the name is taken"}
	ErrConflict    = &Error{"conflict", "the present state forbids this"}
	ErrUpstream    = &Error{call.UpstreamError, "1C did not answer"}
	ErrAuditFailed = &Error{call.AuditFailed, "the audit record could not be written, so nothing was done: check the gateway's disk and log"}
)

func (e *Error) Error() string { return e.Message }

// Is reports whether target is a refusal with the same code.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}

// Saying gives a refusal of the same kind with another message.
func (e *Error) Saying(format string, args ...any) error {
	return &Error{e.Code, fmt.Sprintf(format, args...)}
}

func forbidden(format string, args ...any) error { return ErrForbidden.Saying(format, args...) }

const maxLine = 200

func checkLine(member, text string) error {
	if !utf8.ValidString(text) || utf8.RuneCountInString(text) > maxLine || strings.ContainsFunc(text, unicode.IsControl) {
		return ErrInvalid.Saying("%s must be one line of at most %d characters", member, maxLine)
	}
	return nil
}

func join[T ~string](words []T, separator string) string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return strings.Join(plain, separator)
}

// tidy forgives the letter case and the spaces around a word.
func tidy[T ~string](word T) T { return T(strings.ToLower(strings.TrimSpace(string(word)))) }

// set changes the target only if a value was given.
func set[T any](target, given *T) {
	if given != nil {
		*target = *given
	}
}
