package upstream

import (
	"github.com/go-json-experiment/json/jsontext"
)

// The kinds of [Block].
const (
	KindText         = "text"
	KindResource     = "resource"
	KindResourceLink = "resource_link"
	// KindWithheld stands for an image, audio, a blob or an unknown type.
	KindWithheld = "withheld"
)

// A Block is one piece of a result. Text has Text; a resource has URI and Text; a link has all but Text.
type Block struct {
	Kind                                string
	Text, URI, Name, Title, Description string
	// Data, in base64, and MIME are set for a withheld image or sound, for callers from whom nothing is hidden.
	Data, MIME string
}

// A Result is what a tool returned, without _meta, annotations and unknown members.
// It is valid UTF-8, and Structured, if there is one, is valid JSON with no duplicate names.
type Result struct {
	Blocks     []Block
	Structured jsontext.Value
	IsError    bool
}

// maxBlocks keeps a reply of tiny blocks from growing many times over in memory.
const maxBlocks = 50_000

type callSpans struct {
	blocks                          []blockSpans
	structured, isError, resultType jsontext.Value
	// badContent says that content is not an array.
	badContent, overflow bool
}

type blockSpans struct {
	kind, text, uri, name, title, description, data, mime jsontext.Value
	resource                                              struct{ uri, text, blob jsontext.Value }
}

func (c *callSpans) read(w walk) error {
	return w.object(func(name string) (err error) {
		switch name {
		case "content":
			kind := w.PeekKind()
			c.badContent = kind != '[' && kind != 'n'
			err = w.each('[', ']', func() error { return c.readBlock(w) })
		case "structuredContent":
			c.structured, err = w.value()
		case "isError":
			c.isError, err = w.value()
		case "resultType":
			c.resultType, err = w.value()
		default:
			err = w.SkipValue()
		}
		return err
	})
}

func (c *callSpans) readBlock(w walk) error {
	if len(c.blocks) == maxBlocks {
		c.overflow = true
		return w.SkipValue()
	}
	c.blocks = append(c.blocks, blockSpans{})
	b := &c.blocks[len(c.blocks)-1]
	return w.object(func(name string) (err error) {
		switch name {
		case "type":
			b.kind, err = w.value()
		case "text":
			b.text, err = w.value()
		case "uri":
			b.uri, err = w.value()
		case "name":
			b.name, err = w.value()
		case "data":
			b.data, err = w.value()
		case "mimeType":
			b.mime, err = w.value()
		case "title":
			b.title, err = w.value()
		case "description":
			b.description, err = w.value()
		case "resource":
			err = b.readResource(w)
		default:
			err = w.SkipValue()
		}
		return err
	})
}

func (b *blockSpans) readResource(w walk) error {
	return w.object(func(name string) (err error) {
		switch name {
		case "uri":
			b.resource.uri, err = w.value()
		case "text":
			b.resource.text, err = w.value()
		case "blob":
			b.resource.blob, err = w.value()
		default:
			err = w.SkipValue()
		}
		return err
	})
}

// toolResult uses up the message, whose strings are unquoted where they lie.
func (m *message) toolResult() (Result, *failure) {
	c := &m.call
	switch {
	case m.fault != nil:
		return Result{}, &failure{problem: rejected, quote: m.quote()}
	case m.irregular:
		return Result{}, irregular.failure()
	case m.result.Kind() != '{' || c.badContent:
		return Result{}, unreadable.failure()
	case c.overflow:
		return Result{}, tooLarge.failure()
	}
	switch takeString(c.resultType) {
	case "", "complete":
	case "input_required":
		return Result{}, needsInput.failure()
	default:
		return Result{}, unreadable.failure()
	}
	result := Result{Structured: c.structured, IsError: c.isError != nil && c.isError.Kind() != 'f'}
	for i := range c.blocks {
		result.Blocks = append(result.Blocks, c.blocks[i].block())
	}
	return result, nil
}

func (b *blockSpans) block() Block {
	switch kind := takeString(b.kind); {
	case kind == KindText && (b.text == nil || b.text.Kind() == '"'):
		return Block{Kind: KindText, Text: takeString(b.text)}
	case kind == KindResource && b.resource.text.Kind() == '"' && b.resource.blob == nil:
		return Block{Kind: KindResource, URI: takeString(b.resource.uri), Text: takeString(b.resource.text)}
	case kind == "image" || kind == "audio":
		return Block{Kind: KindWithheld, Data: takeString(b.data), MIME: takeString(b.mime)}
	case kind == KindResourceLink:
		return Block{
			Kind: KindResourceLink, URI: takeString(b.uri),
			Name: takeString(b.name), Title: takeString(b.title), Description: takeString(b.description),
		}
	}
	return Block{Kind: KindWithheld}
}
