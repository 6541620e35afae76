package egress

import (
	"slices"

	"zavesa/internal/call"
)

// A Reply may leave the gateway. Only this package can fill one, and the zero
// value is a refusal.
type Reply struct {
	text string
	ok   bool
}

// Text gives the JSON of an answer, or the text of a refusal.
func (r Reply) Text() string {
	if r.text == "" {
		return Plain(call.MaskingFailed).text
	}
	return r.text
}

// IsError reports whether the reply is a refusal.
func (r Reply) IsError() bool { return !r.ok }

// Plain gives a fixed refusal. It holds no data, so it needs no masking and no record.
func Plain(code call.Code) Reply {
	text := "Вызов отклонён. Обратитесь к администратору шлюза."
	switch code {
	case call.MaskingFailed:
		text = "Шлюз не смог скрыть персональные данные, поэтому ответ не передан. " +
			"Запросите меньше строк или полей; если отказ повторится, сообщите администратору шлюза."
	case call.AuditFailed:
		text = "Шлюз не смог записать вызов в журнал аудита, а без записи ответ не передаётся. " +
			"Повторите позже; если отказ повторится, администратору нужно проверить хранилище шлюза."
	default:
	}
	return Reply{text: string(code) + ": " + text}
}

// A Listing is a list of tools that may leave the gateway.
type Listing struct{ tools []call.Tool }

// NewListing lets out tools that the gateway itself describes. It masks
// nothing, so text from a base or another server must not go through it.
func NewListing(own []call.Tool) Listing { return Listing{slices.Clone(own)} }

// Tools gives the tools.
func (l Listing) Tools() []call.Tool { return l.tools }
