package pool

import (
	"path"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/rpc"
)

// builtinTools are those that Pi's --no-builtin-tools turns off.
var builtinTools = []string{"read", "bash", "powershell", "edit", "write", "grep", "find", "ls"}

// mcpPrefix starts the name of an MCP tool. Pi's --tools limits those only if an entry has it.
const mcpPrefix = "mcp__"

func toolArgs(limits rpc.ToolLimits) (args []string) {
	if len(limits.Tools) > 0 {
		args = append(args, "--tools", strings.Join(limits.Tools, ","))
	}
	if len(limits.ExcludeTools) > 0 {
		args = append(args, "--exclude-tools", strings.Join(limits.ExcludeTools, ","))
	}
	if limits.NoTools || limits.Tools != nil && len(limits.Tools) == 0 {
		args = append(args, "--no-tools")
	}
	if limits.NoBuiltinTools {
		args = append(args, "--no-builtin-tools")
	}
	if limits.NoMCP {
		args = append(args, "--no-mcp")
	}
	return args
}

// stricter returns limits that allow no tool which either a or b forbids.
func stricter(a, b rpc.ToolLimits) rpc.ToolLimits {
	a, b = asLists(a), asLists(b)
	both := rpc.ToolLimits{
		Tools:        intersect(a.Tools, b.Tools),
		ExcludeTools: slices.Concat(a.ExcludeTools, b.ExcludeTools),
		NoMCP:        a.NoMCP || b.NoMCP,
	}
	if (limitsMCP(a.Tools) || limitsMCP(b.Tools)) && !limitsMCP(both.Tools) {
		both.ExcludeTools = append(both.ExcludeTools, mcpPrefix+"*")
	}
	slices.Sort(both.ExcludeTools)
	both.ExcludeTools = slices.Compact(both.ExcludeTools)
	return both
}

func limitsMCP(allowed []string) bool {
	return slices.ContainsFunc(allowed, func(name string) bool { return strings.HasPrefix(name, mcpPrefix) })
}

// asLists restates limits as one list of allowed tools, nil for Pi's defaults, and one of excluded tools.
// It leaves out a tool that "+name" adds to the defaults, because that is no limit.
func asLists(limits rpc.ToolLimits) rpc.ToolLimits {
	lists := rpc.ToolLimits{ExcludeTools: slices.Clone(limits.ExcludeTools), NoMCP: limits.NoMCP}
	if limits.NoTools || limits.Tools != nil && len(limits.Tools) == 0 {
		lists.Tools = []string{}
	}
	for _, entry := range limits.Tools {
		switch {
		case strings.HasPrefix(entry, "-"):
			lists.ExcludeTools = append(lists.ExcludeTools, entry[1:])
		case !strings.HasPrefix(entry, "+") || limits.NoTools:
			lists.Tools = append(lists.Tools, strings.TrimPrefix(entry, "+"))
		}
	}
	if limits.NoBuiltinTools && lists.Tools == nil {
		lists.ExcludeTools = append(lists.ExcludeTools, builtinTools...)
	}
	return lists
}

// intersect keeps the names and patterns of each list that the other allows. A nil list allows all.
func intersect(a, b []string) []string {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	both := []string{}
	for _, entry := range slices.Concat(a, b) {
		if allows(a, entry) && allows(b, entry) && !slices.Contains(both, entry) {
			both = append(both, entry)
		}
	}
	return both
}

func allows(patterns []string, entry string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, entry) // a malformed pattern matches nothing
		return matches
	})
}
