package app

import "sync"

// ballast is never touched, so it takes no memory. It makes the collector wait for
// this much garbage: with the gateway's small heap it would otherwise run every few calls.
var ballast = sync.OnceValue(func() []byte { return make([]byte, 24<<20) })
