package unsent

import (
	"slices"
	"testing"

	"github.com/pi-easel/pi-easel/rpc"
)

func TestCopiesOfAnImageKeepTheirOwnNames(t *testing.T) {
	named := func(name string) Image {
		return NewImage(rpc.Content{MimeType: "image/gif", Data: "R0lGODlh"}, name)
	}
	byID := func(name string) Image { return Image{ID: named("").ID, Filename: name} }
	var r Record
	edit := func(images ...Image) func() error {
		return func() error { return r.Edit(Draft{Revision: r.Draft.Revision, Images: images}) }
	}
	for _, step := range []struct {
		name string
		do   func() error
		want []string
	}{
		{"one is attached", edit(named("a")), []string{"a"}},
		{"it is kept by its id alone", edit(byID("")), []string{"a"}},
		{"copies are attached", edit(byID("a"), named("b"), named("c")), []string{"a", "b", "c"}},
		{"the first is removed", edit(byID("b"), byID("c")), []string{"b", "c"}},
		{"they are sent and returned", func() error {
			err := r.Add(Prompt{ID: "p", Images: []Image{named(""), named("")}}, new(r.Draft.Revision))
			r.Return("p")
			return err
		}, []string{"b", "c"}},
		{"another is put first", edit(named("d"), byID("b"), byID("c")), []string{"d", "b", "c"}},
		{"the returned ones are sent again", func() error { return r.Add(Prompt{ID: "p"}, nil) }, []string{"d"}},
	} {
		err := step.do()
		var got []string
		for _, image := range r.Draft.Images {
			got = append(got, image.Filename)
		}
		if err != nil || !slices.Equal(got, step.want) {
			t.Fatalf("%s: the draft has %q, %v; want %q", step.name, got, err, step.want)
		}
	}
}
