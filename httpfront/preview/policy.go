package preview

import (
	"net/http"
	"slices"
	"strings"
)

const policyHeader = "Content-Security-Policy"

// admitPicker changes an app's content security policies so that they allow our frame and our script, and nothing
// else that they did not allow. A policy in a meta element needs no change, since the picker comes before it.
func admitPicker(header http.Header, scriptURL, nonce string) {
	for _, name := range []string{policyHeader, policyHeader + "-Report-Only"} {
		var policies []string
		for _, value := range header.Values(name) {
			for policy := range strings.SplitSeq(value, ",") {
				policies = append(policies, admitTo(policy, scriptURL, nonce))
			}
		}
		if policies != nil {
			header[name] = policies
		}
	}
}

func admitTo(policy, scriptURL, nonce string) string {
	var directives []string
	sources := map[string][]string{}
	for directive := range strings.SplitSeq(policy, ";") {
		words := strings.Fields(directive)
		if len(words) == 0 {
			continue
		}
		name := strings.ToLower(words[0])
		if _, repeated := sources[name]; !repeated {
			sources[name] = words[1:]
		}
		if name != "frame-ancestors" && name != "script-src-elem" {
			directives = append(directives, strings.Join(words, " "))
		}
	}
	for _, name := range []string{"script-src-elem", "script-src", "default-src"} { // the first that exists governs scripts
		allowed, exists := sources[name]
		if !exists {
			continue
		}
		// A nonce would switch off 'unsafe-inline', and under 'strict-dynamic' a URL counts for nothing.
		ours := scriptURL
		if slices.Contains(allowed, "'strict-dynamic'") {
			ours = "'nonce-" + nonce + "'"
		}
		allowed = slices.DeleteFunc(allowed, func(source string) bool { return source == "'none'" })
		directives = append(directives, strings.Join(slices.Concat([]string{"script-src-elem"}, allowed, []string{ours}), " "))
		break
	}
	return strings.Join(directives, "; ")
}
