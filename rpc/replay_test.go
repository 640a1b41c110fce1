package rpc

import (
	"encoding/json"
	"testing"
)

func TestADiffNamesEachPlaceThatDiffers(t *testing.T) {
	for _, c := range []struct{ want, got, lines string }{
		{`{"a":[1,{"b":null}]}`, `{"a":[1,{"b":null}]}`, ""},
		{`{"a":[1,{"b":"<x>","c":2}]}`, `{"a":[1,{"b":"y","c":2}]}`, "- .a[1].b: \"<x>\"\n+ .a[1].b: \"y\"\n"},
		{`{"result":null}`, `{"error":{"code":1}}`, "+ .error: {\"code\":1}\n- .result: null\n"},
		{`{"a":[1]}`, `{"a":[1,2]}`, "- .a: [1]\n+ .a: [1,2]\n"},
		{`{"a":{}}`, `{"a":[]}`, "- .a: {}\n+ .a: []\n"},
	} {
		var want, got any
		_, _ = json.Unmarshal([]byte(c.want), &want), json.Unmarshal([]byte(c.got), &got)
		if lines := diff("", want, got); lines != c.lines {
			t.Errorf("%s against %s:\n%s", c.want, c.got, lines)
		}
	}
}
