package egress

import (
	"zavesa/internal/call"
)

// A Reply may leave the gateway. Only this package can fill one, and the zero
// value is a refusal.
type Reply struct {
	blocks     []Block
	structured []byte
	ok         bool
}

// A Block is a text, or with a URI an embedded resource. Media is an image
// or a sound, for a caller from whom nothing is hidden.
type Block struct {
	Text, URI string
	Media     []byte
	MIME      string
}

func textReply(text string, ok bool) Reply { return Reply{blocks: []Block{{Text: text}}, ok: ok} }

// Blocks gives the reply's content.
func (r Reply) Blocks() []Block {
	if !r.ok && len(r.blocks) == 0 {
		return Plain(call.MaskingFailed).blocks
	}
	return r.blocks
}

// Structured gives an upstream's structured content, or nil.
func (r Reply) Structured() []byte { return r.structured }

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
	return textReply(string(code)+": "+text, false)
}
