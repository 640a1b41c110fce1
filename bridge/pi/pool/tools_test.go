package pool

import (
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/rpc"
)

func TestStricterLimitsAllowNothingThatEitherForbids(t *testing.T) {
	only := func(tools ...string) rpc.ToolLimits { return rpc.ToolLimits{Tools: tools} }
	for _, test := range []struct {
		a, b rpc.ToolLimits
		want string
	}{
		{want: ""},
		{a: only("read", "bash"), want: "--tools read,bash"},
		{a: only("read", "bash"), b: only("bash", "edit"), want: "--tools bash"},
		{a: only("read"), b: only("bash"), want: "--no-tools"},
		{a: only("surface_*"), b: only("surface_read", "bash"), want: "--tools surface_read"},
		{a: only("-bash", "+grep"), b: rpc.ToolLimits{ExcludeTools: []string{"write"}}, want: "--exclude-tools bash,write"},
		{a: rpc.ToolLimits{NoTools: true}, b: only("read"), want: "--no-tools"},
		{a: only("read", "mcp__a"), b: only("read", "mcp__b"), want: "--tools read --exclude-tools mcp__*"},
		{a: rpc.ToolLimits{NoBuiltinTools: true, NoMCP: true}, want: "--exclude-tools bash,edit,find,grep,ls,powershell,read,write --no-mcp"},
	} {
		if got := strings.Join(toolArgs(stricter(test.a, test.b)), " "); got != test.want {
			t.Errorf("%+v with %+v gives %q, want %q", test.a, test.b, got, test.want)
		}
	}
}
