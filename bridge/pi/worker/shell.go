package worker

import (
	"encoding/json"
	"errors"

	"github.com/pi-easel/pi-easel/rpc"
)

const bash = "bash"

// shellCall is a bash command that Pi has not answered yet.
type shellCall struct {
	onOutput func(delta string)
	response chan []byte
}

// RunShell runs a command as "!" does in a terminal, and returns when it has ended. Only one may run at a time.
func (p *Process) RunShell(params rpc.ShellParams, onOutput func(delta string)) (rpc.ShellResult, error) {
	call := &shellCall{onOutput: onOutput, response: make(chan []byte, 1)}
	if !p.shell.CompareAndSwap(nil, call) {
		return rpc.ShellResult{}, errors.New("a command is already running")
	}
	request := struct {
		command
		Command            string `json:"command"`
		ExcludeFromContext bool   `json:"excludeFromContext"`
	}{command{bash}, params.Command, params.ExcludeFromContext}
	if p.send(request) != nil {
		return rpc.ShellResult{}, rpc.ErrClosed
	}
	select {
	case line := <-call.response:
		return decodeShellResponse(line)
	case <-p.done:
		return rpc.ShellResult{}, rpc.ErrClosed
	}
}

// AbortShell kills the running command. Pi ignores it while an extension is still deciding how to run that.
func (p *Process) AbortShell() error { return p.send(command{"abort_bash"}) }

func decodeShellResponse(line []byte) (rpc.ShellResult, error) {
	var response struct {
		Success bool
		Error   string
		Data    rpc.ShellResult
	}
	err := json.Unmarshal(line, &response)
	if err == nil && !response.Success {
		err = &rpc.Error{Message: response.Error}
	}
	return response.Data, err
}

func (p *Process) relayShellOutput(delta string) {
	if call := p.shell.Load(); call != nil {
		call.onOutput(delta)
	}
}

func (p *Process) relayShellResponse(line []byte) {
	if call := p.shell.Swap(nil); call != nil {
		call.response <- line
	}
}
