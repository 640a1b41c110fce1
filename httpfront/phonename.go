package httpfront

import "strings"

// userAgentWord is a word in a User-Agent header, and the name that it stands for.
type userAgentWord struct{ word, name string }

// The first match counts, since each browser also names those that it descends from.
var (
	deviceWords = []userAgentWord{
		{"iPhone", "iPhone"}, {"iPad", "iPad"}, {"Android", "Android"}, {"CrOS", "Chromebook"},
		{"Macintosh", "Mac"}, {"Windows", "Windows"}, {"Linux", "Linux"},
	}
	browserWords = []userAgentWord{
		{"Edg", "Edge"}, {"SamsungBrowser", "Samsung Internet"}, {"OPR/", "Opera"}, {"Firefox", "Firefox"}, {"FxiOS", "Firefox"},
		{"Chrome", "Chrome"}, {"CriOS", "Chrome"}, {"Safari", "Safari"},
	}
)

// phoneName is such as "iPhone · Safari", or empty. It holds none of the header's own text.
func phoneName(userAgent string) string {
	var names []string
	for _, words := range [][]userAgentWord{deviceWords, browserWords} {
		for _, known := range words {
			if strings.Contains(userAgent, known.word) {
				names = append(names, known.name)
				break
			}
		}
	}
	return strings.Join(names, " · ")
}
