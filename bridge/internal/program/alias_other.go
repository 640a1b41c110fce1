//go:build !windows

package program

func readAlias(string) string { return "" }
