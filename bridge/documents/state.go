package documents

import (
	"errors"
	"io"
	"io/fs"

	"github.com/pi-easel/pi-easel/bridge/workspace"
)

// fileState is what a write must know of the file that it replaces. It is zero for a missing file.
type fileState struct {
	revision string
	info     fs.FileInfo
}

func inspect(at workspace.Location) (fileState, error) {
	file, err := at.Open()
	if errors.Is(err, fs.ErrNotExist) {
		return fileState{}, nil
	}
	if err != nil {
		return fileState{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := at.StatRegular(file, workspace.MaxFileBytes)
	if err != nil {
		return fileState{}, err
	}
	data, err := io.ReadAll(io.LimitReader(file, workspace.MaxFileBytes+1))
	if err != nil {
		return fileState{}, at.Explain(err)
	}
	return fileState{revision: workspace.Revision(data), info: info}, nil
}
