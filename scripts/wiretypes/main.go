// Wiretypes writes the TypeScript types of the wire from the Go ones. Run it with scripts/generate.
//
// A type is generated once a listed method or type refers to it. Its comments are carried over, and a field is
// optional if it has omitempty or omitzero. Where Go's type says too little, as with a string that has a few
// values or a json.RawMessage, the field's tag `ts:"TYPE"` gives the TypeScript type.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
)

// outputs gives, for each generated file, the function that lists its contents.
var outputs = map[string]func(*file){
	"sidecar/extension/protocol.ts": extensionTypes,
	"httpfront/web/src/api/wire.ts": pageTypes,
}

const header = "// Code generated from the Go types. DO NOT EDIT: change those or scripts/wiretypes, and run scripts/generate.\n\n"

func main() {
	log.SetFlags(0)
	for path := range outputs {
		source, err := generate(path)
		if err == nil {
			err = os.WriteFile(path, source, 0o644)
		}
		if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

// schemaRef is replaced by the type's name, so that each definition can be declared by itself.
var schemaRef = regexp.MustCompile(`"\$ref":"#/\$defs/(\w+)"`)

// generate returns what one of the outputs should hold. The working directory must be the module's root.
func generate(path string) ([]byte, error) {
	f, err := newFile()
	if err != nil {
		return nil, err
	}
	outputs[path](f)
	schemas, err := json.Marshal(f.definitions)
	if err != nil {
		return nil, err
	}
	schemas = schemaRef.ReplaceAll(schemas, []byte(`"tsType":"$1"`))
	declarations, err := pipe(schemas, "node", "scripts/wiretypes/declare.mjs")
	if err != nil {
		return nil, err
	}
	source := header + f.preamble + string(declarations)
	return pipe([]byte(source), "node_modules/.bin/biome", "format", "--stdin-file-path", path)
}

func pipe(input []byte, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return output, nil
}
