// Package refusal is the errors that say why Easel does not do what it was asked, each with a message for the user.
package refusal

import (
	"errors"
	"fmt"

	"github.com/pi-easel/pi-easel/bridge/history"
)

// The kinds of refusal, for [errors.Is].
var (
	ErrNotFound = history.ErrNotFound
	ErrInvalid  = errors.New("invalid request")
	ErrConflict = errors.New("conflict")
	ErrTooMany  = errors.New("too many")
)

type refusal struct {
	error
	kind error
	code string
}

func (r refusal) Is(kind error) bool { return kind == r.kind }

func (r refusal) Unwrap() error { return r.error }

// New returns an error of a kind. Its message is the formatted text alone.
func New(kind error, format string, args ...any) error {
	return Coded(kind, "", format, args...)
}

// Coded is New for a refusal that a user of the page can meet. The page's catalogues, in ui/words, must have its code.
func Coded(kind error, code, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), kind, code}
}

type detailed struct {
	error
	detail string
}

func (d detailed) Unwrap() error { return d.error }

// WithDetail adds the value that the catalogues' words for a refusal name as {}. It must read the same in every language.
func WithDetail(err error, detail string) error { return detailed{err, detail} }

// DetailOf returns what [WithDetail] gave an error, or an empty string.
func DetailOf(err error) string {
	found, _ := errors.AsType[detailed](err)
	return found.detail
}

// CodeOf returns the code that [Coded] gave an error, or an empty string.
func CodeOf(err error) string {
	coded, _ := errors.AsType[refusal](err)
	return coded.code
}
