package webpage

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/tidwall/gjson"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
)

// watchConsole reports what the browser's console would show in red, apart from failed requests.
func watchConsole(handlers devtools.Handlers, failed func(string)) {
	devtools.On(handlers, runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
		if e.Type == runtime.ConsoleAPICalledTypeError && len(e.Args) > 0 {
			failed("console error: " + formatConsole(e.Args))
		}
	})
	devtools.On(handlers, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		text := e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			text += " " + textOf(thrown)
		}
		failed("console error: " + text)
	})
	devtools.On(handlers, log.EntryAdded, func(e log.EventEntryAdded) {
		if e.Entry.Level == log.EntryLevelError && e.Entry.Source != log.EntrySourceNetwork {
			failed("console error: " + e.Entry.Text)
		}
	})
}

var placeholder = regexp.MustCompile(`%[sdifoOc]`)

// formatConsole puts the values into the first one's placeholders, as the console does, and the rest after it.
func formatConsole(values []*runtime.RemoteObject) string {
	rest := values[1:]
	words := []string{placeholder.ReplaceAllStringFunc(textOf(values[0]), func(place string) string {
		if len(rest) == 0 {
			return place
		}
		value := rest[0]
		rest = rest[1:]
		if place == "%c" { // a style
			return ""
		}
		return textOf(value)
	})}
	for _, value := range rest {
		words = append(words, textOf(value))
	}
	return strings.Join(words, " ")
}

func textOf(value *runtime.RemoteObject) string {
	if value.Preview == nil || value.Subtype != "" {
		return cmp.Or(value.Description, gjson.ParseBytes(value.Value).String(), string(value.Subtype), string(value.Type))
	}
	var fields []string
	for _, field := range value.Preview.Properties {
		fields = append(fields, field.Name+": "+field.Value)
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
