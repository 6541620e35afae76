package mcpserver

import (
	"context"

	"zavesa/internal/call"
)

// A visit is one authenticated HTTP exchange: a POST, or a whole legacy stream.
// It reaches the method handlers through the context.
type visit struct {
	keyID string
	door  call.Door
	// exchange ends when no answer can be delivered any more.
	exchange context.Context
	// splicer is set over Streamable HTTP.
	splicer *splicer
}

type visitKey struct{}

func withVisit(exchange context.Context, keyID string, door call.Door, s *splicer) context.Context {
	return context.WithValue(exchange, visitKey{}, visit{keyID: keyID, door: door, exchange: exchange, splicer: s})
}

func visitOf(ctx context.Context) visit { return ctx.Value(visitKey{}).(visit) }

// whileConnected makes a handler's context end with its exchange. For legacy
// clients the SDK would keep the call running, though no stream can be resumed.
func whileConnected(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(visitOf(ctx).exchange, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
