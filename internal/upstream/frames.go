package upstream

import (
	"bytes"
	"errors"
	"io"
)

var errOversized = errors.New("the message is over the limit")

// A scanner cuts a stream into lines or server-sent events. Unlike a bufio.Scanner, it outlives
// a message that is too long, which on a shared stream must cost only its own call.
type scanner struct {
	from   io.Reader
	buffer *[chunkBytes]byte
	unread []byte
	err    error
	// afterCR says that the last line ended with CR, so a following LF belongs to it.
	afterCR bool
	spool   spool
	// impatient gives errOversized at once instead of skipping to the end of the message.
	impatient bool
}

// newScanner makes a scanner, which must be released.
func newScanner(from io.Reader, limit int64) *scanner {
	return &scanner{from: from, buffer: chunks.Get().(*[chunkBytes]byte), spool: spool{limit: limit}}
}

func (s *scanner) release() {
	s.spool.release()
	chunks.Put(s.buffer)
}

func (s *scanner) fill() bool {
	for len(s.unread) == 0 && s.err == nil {
		var n int
		n, s.err = s.from.Read(s.buffer[:])
		s.unread = s.buffer[:n]
	}
	return len(s.unread) > 0
}

// all reads to the end of the stream.
func (s *scanner) all() ([]byte, error) {
	for s.fill() {
		s.spool.add(s.unread)
		s.unread = nil
		if s.spool.over() {
			return nil, errOversized
		}
	}
	if !errors.Is(s.err, io.EOF) {
		return nil, s.err
	}
	return s.spool.take().data, nil
}

// line reads up to LF, CRLF, CR or the end of the stream.
func (s *scanner) line() (frame, error) {
	for s.fill() {
		if s.afterCR {
			s.unread, s.afterCR = bytes.TrimPrefix(s.unread, []byte("\n")), false
			continue
		}
		piece, _, _ := bytes.Cut(s.unread, []byte("\n"))
		piece, _, s.afterCR = bytes.Cut(piece, []byte("\r"))
		s.spool.add(piece)
		s.unread = s.unread[len(piece):]
		if s.impatient && s.spool.over() {
			return frame{}, errOversized
		}
		if len(s.unread) > 0 {
			s.unread = s.unread[1:]
			return s.spool.take(), nil
		}
	}
	if s.spool.size > 0 && errors.Is(s.err, io.EOF) {
		return s.spool.take(), nil
	}
	return frame{}, s.err
}

// event reads the next server-sent event that has data. The last one may lack its blank line.
func (s *scanner) event() (name string, data frame, err error) {
	var lines int
	joined := spool{limit: s.spool.limit}
	defer joined.release()
	for {
		line, err := s.line()
		if err != nil && (lines == 0 || !errors.Is(err, io.EOF)) {
			return "", frame{}, err
		}
		text := bytes.TrimPrefix(line.data, []byte("\ufeff"))
		field, value, _ := bytes.Cut(text, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch {
		case len(text) == 0 && lines == 0:
			name = ""
		case len(text) == 0 && lines == 1:
			return name, data, nil
		case len(text) == 0:
			whole := joined.take()
			return name, frame{whole.data, whole.oversized || data.oversized}, nil
		case string(field) == "event":
			name = string(value)
		case string(field) == "data" && lines == 0:
			data, lines = frame{value, line.oversized}, 1
		case string(field) == "data":
			joined.add(data.data)
			joined.add([]byte("\n"))
			joined.add(value)
			data, lines = frame{oversized: data.oversized || line.oversized}, lines+1
			if s.impatient && joined.over() {
				return "", frame{}, errOversized
			}
		}
	}
}
