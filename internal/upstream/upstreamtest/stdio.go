package upstreamtest

import (
	"bufio"
	"context"
	"io"
	"net"
	"os"
	"strconv"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"zavesa/internal/upstream"
)

const relayFlag = "-upstreamtest.relay"

func init() {
	if len(os.Args) == 5 && os.Args[1] == relayFlag {
		relay(os.Args[2], os.Args[3], os.Args[4] == "true")
	}
}

// relay joins the standard streams to the server in the test's process, and exits when either side ends.
func relay(port, stderr string, stubborn bool) {
	write(os.Stderr, stderr)
	conn, err := net.Dial("tcp", "127.0.0.1:"+port)
	if err != nil {
		os.Exit(1)
	}
	dir, _ := os.Getwd()
	about, _ := json.Marshal(Process{os.Getpid(), os.Environ(), dir})
	write(conn, string(about), "\n")
	go func() {
		if _, _ = io.Copy(conn, os.Stdin); !stubborn {
			os.Exit(0)
		}
	}()
	_, _ = io.Copy(os.Stdout, conn)
	os.Exit(1)
}

func (s *Server) serveStdio(t testing.TB) upstream.Spec {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		listener.Close()
		s.Restart()
	})
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			record(s, &s.hangUps, func() { conn.Close() })
			go s.serveChild(conn)
		}
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return upstream.Spec{ID: "mock", Command: []string{self, relayFlag, port, s.Stderr, strconv.FormatBool(s.Stubborn)}}
}

func (s *Server) serveChild(conn net.Conn) {
	defer conn.Close()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	lines := bufio.NewReader(conn)
	var process Process
	if about, err := lines.ReadBytes('\n'); err != nil || json.Unmarshal(about, &process) != nil {
		return
	}
	record(s, &s.processes, process)

	var writing sync.Mutex
	id, p := s.join(func(message string) {
		writing.Lock()
		defer writing.Unlock()
		if s.Noise != "" {
			write(conn, s.Noise, "\r\n")
		}
		write(conn, s.bom(), message, "\n")
	})
	defer s.leave(id)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		if in, ok := parse(line[:len(line)-1], nil); ok {
			s.answerLater(ctx, p, in)
		}
	}
}
