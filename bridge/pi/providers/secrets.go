package providers

import (
	"net/url"
	"slices"
	"strings"
)

// minSecret keeps an answer such as "y" from being taken out of every word.
const minSecret = 4

// secrets are a login's answers, longest first. A provider's error may quote one.
type secrets []string

// with adds an answer. It may be a whole address or CODE#STATE, of which a provider would quote only a part.
func (s secrets) with(answer string) secrets {
	s = append(s, answer)
	for _, part := range strings.FieldsFunc(answer, func(r rune) bool { return strings.ContainsRune("?&#", r) }) {
		_, value, _ := strings.Cut(part, "=")
		decoded, _ := url.QueryUnescape(value) // it is empty if the value is not encoded
		s = append(s, part, value, decoded)
	}
	s = slices.DeleteFunc(s, func(secret string) bool { return len(secret) < minSecret })
	slices.SortFunc(s, func(a, b string) int { return len(b) - len(a) })
	return s
}

func (s secrets) hide(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, "•••")
	}
	return text
}
