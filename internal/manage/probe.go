package manage

import (
	"context"
	"time"

	"zavesa/internal/odata"
)

// Probe is the test of [Service.TestBase] for a caller that must leave the store as it is, so it is not recorded.
func Probe(ctx context.Context, client *odata.Client) Connection {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return connect(ctx, client)
}
