package chat

import "regexp"

// causes tell what a provider's error means for the user. Pi keeps only its text, with the status in front.
// The first that matches counts.
var causes = []struct {
	name    string
	pattern *regexp.Regexp
}{
	{"quota", regexp.MustCompile(`(?i)insufficient_quota|credit balance|billing|usage limit`)},
	{"login", regexp.MustCompile(`(?i)^\D{0,40}\b401\b|authentication|unauthenticated|api.key|oauth|token.{0,20}expired`)},
	{"rate-limit", regexp.MustCompile(`(?i)^\D{0,40}\b(429|529)\b|rate.?limit|too many requests|overloaded|resource.exhausted`)},
	{"context", regexp.MustCompile(`(?i)prompt is too long|context.(window|length)|input token count.*exceeds`)},
	{"image", regexp.MustCompile(`(?i)\bimage`)},
	{"connection", regexp.MustCompile(`(?i)terminated|connection|socket|fetch failed|stream ended|timed out`)},
}

func causeOf(message string) string {
	for _, cause := range causes {
		if cause.pattern.MatchString(message) {
			return cause.name
		}
	}
	return ""
}
