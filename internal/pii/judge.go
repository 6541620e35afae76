package pii

import "zavesa/internal/pii/lex"

// ruleIndex lists rules by the count of digits that they take.
type ruleIndex [maxDigits + 1][]*numberRule

var allRules, bareRules = func() (all, bare ruleIndex) {
	for i := range numberRules {
		r := &numberRules[i]
		for length := r.min; length <= r.max; length++ {
			all[length] = append(all[length], r)
			if r.label|r.near|r.far|r.topic == 0 {
				bare[length] = append(bare[length], r)
			}
		}
	}
	return all, bare
}()

// A judge tries the rules on the runs of groups that share a start.
type judge struct {
	*pass
	start int
	// glued is set when a word touches the number, which then needs a keyword.
	glued bool
	// bare is set when no keyword can belong to the number.
	bare      bool
	topic     cue
	topicRead bool
}

func (j *judge) ruleFor(n *number, end int) *rule {
	rules := allRules[n.length]
	if j.bare {
		rules = bareRules[n.length]
	}
	if len(rules) == 0 || j.goesOn(end) {
		return nil
	}
	c := j.contextBefore(j.start)
	for _, r := range rules {
		if hasOneOf(c.label, r.label) && hasOneOf(c.near, r.near) && hasOneOf(c.far, r.far) &&
			(r.shape == nil || r.shape(*n)) && (r.checksum == nil || r.checksum(*n)) && j.fits(r, c, n, end) {
			return r.rule
		}
	}
	return nil
}

func (j *judge) fits(r *numberRule, c context, n *number, end int) bool {
	next := lex.Next(j.text, end)
	if next.Is('₽') || j.cueOf(next)&cueUnit != 0 && (n.length < 11 || r.label|r.topic != 0) {
		return false
	}
	if r.after != 0 && j.cuesAfter(end)&r.after == 0 {
		return false
	}
	if r.topic != 0 {
		// Only a card is written in fours, so its layout outweighs a label; «от» dates a document.
		ordinary := c.ordinary && (n.layout != 0x4444 || r.topic&cuePayment == 0) || c.business && r.rule == ruleUnnamed
		return !ordinary && !j.glued && !j.is(next, "от") && j.speaksOf(r.topic, end)
	}
	// Only a phone's own punctuation outweighs a label such as «заказ».
	return r.label|r.near|r.far != 0 || !c.ordinary && !j.glued || r.typ == Phone && (n.plus || n.groups > 2)
}

func (j *judge) speaksOf(topic cue, end int) bool {
	if !j.topicRead {
		j.topic, j.topicRead = j.topicBefore(j.start), true
	}
	return j.topic&topic != 0 || j.topicAfter(end)&topic != 0
}

func hasOneOf(have, want cue) bool { return want == 0 || have&want != 0 }
