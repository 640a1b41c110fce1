package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
)

// file collects the declarations of one TypeScript file. Its methods panic on a mistake in the lists that call them.
type file struct {
	preamble    string // TypeScript that stands before the definitions
	definitions jsonschema.Definitions

	reflector jsonschema.Reflector
	goTypes   map[string]reflect.Type // the Go type behind each TypeScript name
	renamed   map[reflect.Type]string
	// written are the types that a list has declared by itself, so that reflection only refers to them.
	written map[reflect.Type]string
}

func newFile() (*file, error) {
	f := &file{
		definitions: jsonschema.Definitions{},
		goTypes:     map[string]reflect.Type{},
		renamed:     map[reflect.Type]string{},
		written: map[reflect.Type]string{
			reflect.TypeFor[json.RawMessage](): "unknown",
			reflect.TypeFor[any]():             "unknown",
			reflect.TypeFor[struct{}]():        "Record<string, never>",
		},
	}
	f.reflector = jsonschema.Reflector{Anonymous: true, Namer: f.nameOf, Mapper: func(t reflect.Type) *jsonschema.Schema {
		if name, ok := f.written[t]; ok {
			return typeScript(name)
		}
		return nil
	}}
	handlers, _ := filepath.Glob("httpfront/*.go") // not the folder, which holds the page's node_modules
	for _, path := range append(handlers, "httpfront/preview", "rpc", "bridge") {
		if err := f.reflector.AddGoComments("github.com/pi-easel/pi-easel", path, jsonschema.WithFullComment()); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// typeScript is a schema that is declared as the given TypeScript.
func typeScript(source string) *jsonschema.Schema {
	return &jsonschema.Schema{Extras: map[string]any{"tsType": source}}
}

func (f *file) nameOf(t reflect.Type) string {
	if _, ok := f.written[t]; ok {
		return "" // it needs no definition
	}
	name, ok := f.renamed[t]
	if !ok {
		name = t.Name()
	}
	if name == "" || t.Kind() != reflect.Struct {
		return name
	}
	name = strings.ToUpper(name[:1]) + name[1:]
	if other, taken := f.goTypes[name]; taken && other != t {
		panic(fmt.Sprintf("%v and %v would both be %s; rename one of them", t, other, name))
	}
	f.goTypes[name] = t
	return name
}

// rename gives the type of value another name in TypeScript. It must come before the type's first use.
func (f *file) rename(value any, name string) { f.renamed[reflect.TypeOf(value)] = name }

// same declares the type of value as that of other, which has the same JSON.
func (f *file) same(value, other any) { f.written[reflect.TypeOf(value)] = f.add(other) }

// add declares the type of value and all that it refers to, and returns how TypeScript writes that type.
// A string stands for TypeScript source.
func (f *file) add(value any) string {
	if source, ok := value.(string); ok {
		return source
	}
	t := reflect.TypeOf(value)
	if name, ok := f.written[t]; ok {
		return name
	}
	if t.Kind() == reflect.Slice {
		return f.add(reflect.Zero(t.Elem()).Interface()) + "[]"
	}
	for name, schema := range f.reflector.ReflectFromType(t).Definitions {
		if goType, ok := f.goTypes[name]; ok {
			refineFields(schema, goType)
		}
		f.definitions[name] = schema
	}
	return f.nameOf(t)
}

// refineFields adds what the reflector does not know: the ts tag, and what encoding/json does with nil pointers.
func refineFields(schema *jsonschema.Schema, t reflect.Type) {
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property, ok := schema.Properties.Get(name)
		if !ok {
			continue
		}
		if t.Field(field.Index[0]).Type.Kind() == reflect.Pointer && len(field.Index) > 1 {
			schema.Required = slices.DeleteFunc(schema.Required, func(other string) bool { return other == name })
		}
		description := property.Description
		property.Description = ""
		if source, ok := field.Tag.Lookup("ts"); ok {
			property = typeScript(source)
		} else if field.Type.Kind() == reflect.Pointer && slices.Contains(schema.Required, name) {
			property = &jsonschema.Schema{OneOf: []*jsonschema.Schema{property, {Type: "null"}}}
		}
		property.Description = description
		schema.Properties.Set(name, property)
	}
}

func (f *file) constant(name string, value any) {
	f.preamble += fmt.Sprintf("export const %s = %#v;\n\n", name, value)
}

// alias declares a type that has no counterpart in Go.
func (f *file) alias(name, comment, source string) {
	f.definitions[name] = typeScript(source)
	f.definitions[name].Description = comment
}

// enum declares the union of some constants. If they have a type of their own, its fields get that union;
// plain strings need a ts tag.
func enum[T ~string](f *file, name string, values ...T) {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(string(value))
	}
	f.alias(name, "", strings.Join(quoted, " | "))
	if t := reflect.TypeFor[T](); t != reflect.TypeFor[string]() {
		f.written[t] = name
	}
}

// variant is one form of a struct whose field "type" says which other fields are set.
type variant struct {
	name   string // in TypeScript
	tag    string // the value of "type"
	fields string // JSON names, separated by spaces; "?" after one makes it optional
}

// union declares the type of value as a discriminated union. A field that no variant names belongs to all.
func (f *file) union(value any, variants ...variant) {
	name := f.add(value)
	whole := f.definitions[name]
	var names, specific []string
	for _, v := range variants {
		names = append(names, v.name)
		specific = append(specific, strings.Fields(strings.ReplaceAll(v.fields, "?", ""))...)
	}
	for _, field := range specific {
		if _, ok := whole.Properties.Get(field); !ok {
			panic(fmt.Sprintf("%s has no field %s", name, field))
		}
	}
	for _, v := range variants {
		own, schema := strings.Fields(v.fields), object("")
		for field, property := range whole.Properties.FromOldest() {
			if field == "type" {
				property = &jsonschema.Schema{Const: v.tag}
			}
			common := !slices.Contains(specific, field)
			if common || slices.Contains(own, field) || slices.Contains(own, field+"?") {
				schema.Properties.Set(field, property)
			}
			if common && slices.Contains(whole.Required, field) || slices.Contains(own, field) {
				schema.Required = append(schema.Required, field)
			}
		}
		f.definitions[v.name] = schema
	}
	f.alias(name, whole.Description, strings.Join(names, " | "))
	f.written[reflect.TypeOf(value)] = name
}

func object(comment string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Description: comment, Properties: jsonschema.NewProperties()}
}

// table declares an interface that has the given members. Their values are as for [file.add].
func (f *file) table(name, comment string, members map[string]any) {
	schema := object(comment)
	for key := range members {
		schema.Required = append(schema.Required, key)
	}
	slices.Sort(schema.Required)
	for _, key := range schema.Required {
		schema.Properties.Set(key, typeScript(f.add(members[key])))
	}
	f.definitions[name] = schema
}
