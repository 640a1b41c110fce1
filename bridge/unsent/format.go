package unsent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pi-easel/pi-easel/bridge/pi/registry"
)

// version is the format that is written. Format 1 had the content of notes and selections in the record itself.
const version = 2

var errDamaged = errors.New("it is not JSON")

// encode leaves "<" unescaped, so that the rows of a note reach the model as the page wrote them.
func encode(value any) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // this package's types have nothing that JSON cannot hold
	return data.Bytes()
}

func encodeRecord(record Record) []byte {
	record.Version = version
	return encode(record)
}

// decodeRecord takes nil for a record that has no file.
func decodeRecord(data []byte) (record Record, err error) {
	if data == nil {
		return record, nil
	}
	err = json.Unmarshal(data, &record)
	if _, damaged := errors.AsType[*json.SyntaxError](err); damaged { // as after a power cut
		return Record{}, errDamaged
	}
	switch {
	case record.Version != 1 && record.Version != version:
		return Record{}, fmt.Errorf("it is in format %d, which this Easel does not know", record.Version)
	case err != nil:
		return Record{}, err
	case record.Version == 1:
		err = upgradeFormat1(&record, data)
	}
	return record, err
}

func upgradeFormat1(record *Record, data []byte) error {
	var old struct {
		Prompts []struct {
			Process registry.Process `json:"keeper"`
		} `json:"prompts"`
	}
	if err := json.Unmarshal(data, &old); err != nil {
		return err
	}
	for i, prompt := range old.Prompts {
		record.Prompts[i].Process = prompt.Process
	}
	for _, note := range record.notes() {
		*note = newNote(note.Note)
	}
	return nil
}
