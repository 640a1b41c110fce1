package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/bridge/settings"
)

func (o *options) settingsPath() string { return settings.Path(o.agentDir) }

// applySettings reads the settings, but keeps what the command line gave.
func (o *options) applySettings() error {
	values, err := settings.Read(o.settingsPath())
	if err == nil {
		o.Values = o.settingFlags.Over(values)
	}
	return err
}

// openSettings is for an app that has got its port.
func (a *app) openSettings() *settings.Store {
	return settings.Open(settings.Config{
		Path: a.settingsPath(), Started: a.Values, Port: a.address.Port, Flags: a.settingFlags, IsHost: a.isHost, Check: a.checkSettings,
		Apply: func(v settings.Values) { a.hub.Reconfigure(v.MaxWorkers, !v.Checkpoints, v.Browser) },
	})
}

// checkSettings tries each changed value as the next start would use it.
func (a *app) checkSettings(before, after settings.Values) error {
	if after.Port != before.Port && after.Port != a.address.Port {
		listener, err := listenFrom(after.Port)
		if err != nil {
			return refusal.Coded(refusal.ErrInvalid, "port-unusable", "Easel could not start on port %d: %v", after.Port, err)
		}
		_ = listener.Close()
	}
	if after.UIDir != before.UIDir && after.UIDir != "" {
		if _, err := foreignPage(after.UIDir); err != nil {
			return refusal.Coded(refusal.ErrInvalid, "bad-ui-dir", "%v", err)
		}
	}
	if after.Record != before.Record && after.Record != "" {
		if err := checkRecordFile(after.Record); err != nil {
			return refusal.Coded(refusal.ErrInvalid, "bad-record-file", "cannot record to %s: %v", after.Record, err)
		}
	}
	if after.Browser != before.Browser && after.Browser != "" {
		if _, err := exec.LookPath(after.Browser); err != nil {
			return refusal.Coded(refusal.ErrInvalid, "bad-browser", "%q is not a program that Easel can start", after.Browser)
		}
	}
	return nil
}

// checkRecordFile accepts only a new file, since each start empties it.
func checkRecordFile(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and each start would overwrite it; name a new file", filepath.Base(path))
	}
	probe, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_ = probe.Close()
	return os.Remove(path)
}
