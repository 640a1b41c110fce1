package workspace

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
)

// fileState is what a write must know of the file that it replaces. It is zero for a missing file.
type fileState struct {
	revision string
	info     fs.FileInfo
	links    uint64
}

func (at location) inspect() (state fileState, err error) {
	file, err := at.open()
	if errors.Is(err, fs.ErrNotExist) {
		return fileState{}, nil
	}
	if err != nil {
		return fileState{}, err
	}
	defer func() { _ = file.Close() }()
	if state.info, err = at.statRegular(file, MaxFileBytes); err != nil {
		return fileState{}, err
	}
	if state.links, err = linkCount(file); err != nil {
		return fileState{}, at.explain(err)
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.LimitReader(file, MaxFileBytes+1)); err != nil {
		return fileState{}, at.explain(err)
	}
	state.revision = formatRevision(hash.Sum(nil))
	return state, nil
}
