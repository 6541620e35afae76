package onecsim

import (
	"net/http"

	"zavesa/internal/onecsim/wire"
)

func (s *Server) runService(*http.Request, []byte) response { return plain(http.StatusNotFound, "") }

func plain(status int, text string) response {
	return response{status: status, Reply: wire.Reply{ContentType: "text/plain; charset=utf-8", Body: []byte(text)}}
}
