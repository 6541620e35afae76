package manage

import (
	"context"
	"errors"
	"io"
	"time"

	"zavesa/internal/call"
	"zavesa/internal/draft"
)

var errPending = errors.New("not built yet")

// MinPassword is the fewest characters in a password.
const MinPassword = 10

// Russian words any error of this package for a person.
func Russian(err error) string { return err.Error() }

// SignIn starts a session, or gives [ErrSignIn], [ErrCodeNeeded] or [ErrThrottled].
// After ErrCodeNeeded, send the name and the password again with the code.
func (s *Service) SignIn(ctx context.Context, c Credentials) (Session, error) {
	return Session{}, errPending
}

// Authenticate gives the holder of a session's secret, or [ErrSignIn].
func (s *Service) Authenticate(ctx context.Context, secret string) (call.Caller, error) {
	return call.Caller{}, errPending
}

// SignOut ends the actor's session.
func (s *Service) SignOut(ctx context.Context, actor call.Caller) error { return errPending }

// ChangePassword ends all the actor's sessions, and starts a new one.
func (s *Service) ChangePassword(ctx context.Context, actor call.Caller, current, next string) (Session, error) {
	return Session{}, errPending
}

// SetupLink makes a link to /web/setup that creates the first owner.
func (s *Service) SetupLink(ctx context.Context) (Link, error) { return Link{}, errPending }

// CheckSetup gives [ErrBadLink] unless [Service.Setup] would take the token.
func (s *Service) CheckSetup(ctx context.Context, token string) error { return errPending }

// Setup creates the first owner, and signs them in.
func (s *Service) Setup(ctx context.Context, token, name, password string) (Session, error) {
	return Session{}, errPending
}

// Invite makes a link to /web/welcome with which the user sets a password.
func (s *Service) Invite(ctx context.Context, actor call.Caller, user string) (Link, error) {
	return Link{}, errPending
}

// ResetSignIn is [Service.Invite] that first erases the user's password, second factor and sessions.
func (s *Service) ResetSignIn(ctx context.Context, actor call.Caller, user string) (Link, error) {
	return Link{}, errPending
}

// Invitation says whom a welcome link is for, or gives [ErrBadLink]. It does not use the link up.
func (s *Service) Invitation(ctx context.Context, token string) (Invitation, error) {
	return Invitation{}, errPending
}

// AcceptInvitation sets the password and signs in. Code matters only with [Invitation.NeedsCode].
func (s *Service) AcceptInvitation(ctx context.Context, token, password, code string) (Session, error) {
	return Session{}, errPending
}

// DemoLink makes a link to /web/login that signs in as the user for as long as this process runs.
func (s *Service) DemoLink(ctx context.Context, user string) (Link, error) { return Link{}, errPending }

// SignInByLink takes the token of a [Service.DemoLink], or gives [ErrBadLink].
func (s *Service) SignInByLink(ctx context.Context, token string) (Session, error) {
	return Session{}, errPending
}

// BeginTOTP gives the secret to enrol with: the same one, until it is confirmed.
func (s *Service) BeginTOTP(ctx context.Context, actor call.Caller) (Enrolment, error) {
	return Enrolment{}, errPending
}

// ConfirmTOTP turns the second factor on, and ends the actor's other sessions.
func (s *Service) ConfirmTOTP(ctx context.Context, actor call.Caller, code string) error {
	return errPending
}

// DisableTOTP turns the actor's second factor off, given a fresh code.
func (s *Service) DisableTOTP(ctx context.Context, actor call.Caller, code string) error {
	return errPending
}

// SetSignInPolicy is the owner's alone. [Me] tells the policy in force.
func (s *Service) SetSignInPolicy(ctx context.Context, actor call.Caller, p SignInPolicy) error {
	return errPending
}

// Me tells anyone who they are.
func (s *Service) Me(ctx context.Context, actor call.Caller) (Me, error) { return Me{}, errPending }

// SignInStates tells, by name, what each user signs in with.
func (s *Service) SignInStates(ctx context.Context, actor call.Caller) (map[string]SignInState, error) {
	return nil, errPending
}

// OwnKeys lists the actor's keys.
func (s *Service) OwnKeys(ctx context.Context, actor call.Caller) ([]KeyInfo, error) {
	return nil, errPending
}

// AddOwnKey issues an assistant or a chat key to the actor.
func (s *Service) AddOwnKey(ctx context.Context, actor call.Caller, k NewKey) (IssuedKey, error) {
	return IssuedKey{}, errPending
}

// RevokeOwnKey ends one of the actor's keys.
func (s *Service) RevokeOwnKey(ctx context.Context, actor call.Caller, id string) error {
	return errPending
}

// Switch is for those who can reach the read-only switch: settings.manage or billing.manage.
func (s *Service) Switch(ctx context.Context, actor call.Caller, id string) (Switch, error) {
	return Switch{}, errPending
}

// TestBase connects to a saved base afresh. A base that fails is not an error.
func (s *Service) TestBase(ctx context.Context, actor call.Caller, id string) (Connection, error) {
	return Connection{}, errPending
}

// Sample reads a few rows at strict. An empty entity picks a set of people.
func (s *Service) Sample(ctx context.Context, actor call.Caller, id, entity string) (Sample, error) {
	return Sample{}, errPending
}

// Overview is for anyone, and covers the last days: 14 if 0, and 90 at most.
func (s *Service) Overview(ctx context.Context, actor call.Caller, days int) (Overview, error) {
	return Overview{}, errPending
}

// Play masks a text with a throw-away key, and stores nothing.
func (s *Service) Play(ctx context.Context, actor call.Caller, p Play) (Played, error) {
	return Played{}, errPending
}

// StartLeaks starts [Service.Leaks] in the background, unless it runs already. [Service.AddRule] accepts a leak's rule.
func (s *Service) StartLeaks(ctx context.Context, actor call.Caller, id string) error {
	return errPending
}

// LeakJob tells how far the base's leak check is.
func (s *Service) LeakJob(ctx context.Context, actor call.Caller, id string) (LeakJob, error) {
	return LeakJob{}, errPending
}

// DraftState gives a draft's state alone, and leaves no record.
func (s *Service) DraftState(ctx context.Context, actor call.Caller, id string) (draft.State, error) {
	return "", errPending
}

// VerifyAudit checks the whole chain. A broken one is not an error.
func (s *Service) VerifyAudit(ctx context.Context, actor call.Caller) (Chain, error) {
	return Chain{}, errPending
}

// ExportAudit writes all that the query selects, newest first. It calls open once the export is
// allowed and recorded: an error before that is a refusal, and one after it means a file cut short.
func (s *Service) ExportAudit(ctx context.Context, actor call.Caller, q AuditQuery, format Format, open func() io.Writer) error {
	return errPending
}

// Inspection reports on the records made from one time up to, but not including, another.
func (s *Service) Inspection(ctx context.Context, actor call.Caller, from, to time.Time) (Inspection, error) {
	return Inspection{}, errPending
}
