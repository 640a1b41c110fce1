package registry

import (
	"time"

	"github.com/pi-easel/pi-easel/bridge/internal/jsonfile"
)

const signOutVersion = 1

// signOut tells later hosts of the last "Sign out everywhere", since a terminal that missed it still has its old token.
type signOut struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
}

// RecordSignOut ends the tokens that were made until now. The caller is the host.
func (r Registry) RecordSignOut() error {
	return jsonfile.Write(r.signOutPath(), signOut{Version: signOutVersion, At: time.Now().Truncate(time.Millisecond)})
}

// SignedOutSince reports whether a token that was made at that time has been ended.
func (r Registry) SignedOutSince(made time.Time) bool {
	var last signOut
	return jsonfile.Read(r.signOutPath(), &last) == nil && last.At.After(made)
}

func (r Registry) signOutPath() string { return r.Path("sign-out.json") }
