package manage

import (
	"zavesa/internal/call"
)

// An audience is who may do an action that needs no permission.
type audience int

const (
	// people have a key or a session.
	people audience = iota + 1
	// newcomers are also the sessions that must set up a second factor first.
	newcomers
	// strangers have nothing yet, so the action itself must prove who they are.
	strangers
)

func openAction(name string, to audience) Action {
	a := action(name)
	a.open = to
	return a
}

// What people do to get in, and to what is their own.
var (
	sessionStart = openAction("session.start", strangers)
	ownerSetup   = openAction("user.setup", strangers)
	passwordSet  = openAction("password.set", strangers)

	SessionEnd     = openAction("session.end", newcomers)
	MeRead         = openAction("me.read", newcomers)
	TOTPBegin      = openAction("totp.begin", newcomers)
	TOTPConfirm    = openAction("totp.confirm", newcomers)
	TOTPDisable    = openAction("totp.disable", people)
	PasswordChange = openAction("password.change", people)
	OwnKeyRead     = openAction(KeyRead.name, people)
	OwnKeyAdd      = openAction(KeyAdd.name, people)
	OwnKeyRevoke   = openAction(KeyRevoke.name, people)
	OverviewRead   = openAction("overview.read", people)

	UserInvite   = action("user.invite", call.UsersManage)
	UserReset    = action("user.reset", call.UsersManage)
	PolicyUpdate = action("sign_in.update", call.UsersManage)
)
