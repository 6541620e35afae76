package dict

// A Sketch is the codes of a word's last twelve letters, gathered as the word is read.
type Sketch uint64

// EmptySketch is the sketch of no letters.
const EmptySketch Sketch = 1

// With gives the sketch after one more letter.
func (s Sketch) With(code byte) Sketch { return s<<5 | Sketch(code) }

// Last keeps the given number of letters.
func (s Sketch) Last(letters int) Sketch { return s & (1<<(5*letters) - 1) }

// FilterSize is the length in bytes of the Bloom filter of names.
const FilterSize = 1 << 17

// Place gives the byte that stands for the sketch in the filter of names, and its bits.
func (s Sketch) Place() (offset int, bits byte) {
	hash := uint64(s) * 0x9E3779B97F4A7C15
	return int(hash >> (64 - 17)), 1<<(hash>>44&7) | 1<<(hash>>41&7) | 1<<(hash>>38&7)
}

var filter = words[len(words)-6-FilterSize : len(words)-6]

// MayBeName is true for each form that is [Facts.OnlyName], and for a few others in a hundred.
func (s Sketch) MayBeName() bool {
	offset, bits := s.Place()
	return filter[offset]&bits == bits
}
