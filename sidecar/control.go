package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
	"github.com/pi-easel/pi-easel/bridge/process"
)

// open shows the host's page, and first starts a host if there is none.
func open(ctx context.Context, opts options) error {
	r := registry.Open(opts.agentDir)
	var reply helloReply
	var exited <-chan error // of the host that was started last
	var update takeover
	err := retry(ctx, func(ctx context.Context) (err error) {
		if err := update.check(&opts); err != nil {
			return err
		}
		if reply, err = askHost(ctx, r, opts.hello(purposeOpen)); !errors.Is(err, errNoHost) {
			return err
		}
		if exited != nil {
			select {
			case failure := <-exited:
				if failure != nil {
					return finalError(failure.Error())
				}
				// It found the lock taken, by a host that has ended since.
			default:
				return err
			}
		}
		exited = startInBackground("host", append([]string{"--cwd", opts.cwd}, opts.hostFlags...))
		return err
	})
	if err != nil {
		return err
	}
	fmt.Println("Easel:", reply.Link)
	if !reply.Opened {
		fmt.Println("Open this link within a minute. With no page and no Pi, Easel ends.")
	}
	return nil
}

// startInBackground starts a command of pi-easel that outlives this process. The channel gets its complaint,
// or nil, if it ends.
func startInBackground(command string, flags []string) <-chan error {
	exited := make(chan error, 1)
	var complaint bytes.Buffer
	cmd := process.Command(context.Background(), program, append([]string{command}, flags...)...)
	cmd.Stderr = &complaint
	process.Detach(cmd)
	go func() {
		err := cmd.Run()
		if err != nil && complaint.Len() > 0 {
			err = errors.New(strings.TrimPrefix(strings.TrimSpace(complaint.String()), "pi-easel: "))
		}
		exited <- err
	}()
	return exited
}

// stop ends the host, and returns once its workers have saved their replies.
func stop(ctx context.Context, opts options) error {
	r := registry.Open(opts.agentDir)
	running, found := r.Host()
	err := retry(ctx, func(ctx context.Context) (err error) {
		if running.Alive() {
			_, err = askHost(ctx, r, opts.hello(purposeStop))
		}
		return err
	})
	if err == nil {
		err = retry(ctx, func(context.Context) error {
			if running.Alive() {
				return fmt.Errorf("the host (pid %d) has not ended", running.PID)
			}
			return nil
		})
	}
	switch {
	case err != nil:
		return err
	case !found:
		fmt.Println("No host is running.")
	default:
		fmt.Println("Easel has stopped. /easel in Pi, or pi-easel open, starts it again.")
	}
	return nil
}

func askHost(ctx context.Context, r registry.Registry, request hello) (helloReply, error) {
	conn, reply, err := dialHost(ctx, r, request)
	if err == nil {
		_ = conn.Close()
	}
	return reply, err
}
