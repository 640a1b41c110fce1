package unsent

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// maxImageBytes is for all of a draft's images, as data: URLs. It is four times what one prompt can carry.
const maxImageBytes = 128 << 20

// Image is an attachment.
type Image struct {
	ID       string `json:"id"`
	Mime     string `json:"mime"`
	Filename string `json:"filename,omitempty"`
	Size     int    `json:"size"` // of the URL
	// URL is a data: URL. A record that has been read lacks it, until [Store.LoadImages].
	URL string `json:"url,omitempty"`
}

// NewImage names an image after its content.
func NewImage(content rpc.Content, filename string) Image {
	url := "data:" + content.MimeType + ";base64," + content.Data
	return Image{ID: digestOf([]byte(url)), Mime: content.MimeType, Filename: filename, Size: len(url), URL: url}
}

// Content is the image as Pi takes it.
func (i Image) Content() rpc.Content {
	_, data, _ := strings.Cut(i.URL, ",")
	return rpc.Content{Type: "image", MimeType: i.Mime, Data: data}
}

// editImages checks the images that are to replace a draft's. An image without a URL is one that the draft has.
func editImages(before, next []Image) ([]Image, error) {
	images, size, adds := slices.Clone(next), 0, false
	for i, image := range images {
		known := indexOfImage(before, image)
		switch {
		case image.URL != "":
			adds = adds || known < 0
		case known >= 0:
			images[i] = before[known]
		default:
			return nil, refusal.New(refusal.ErrInvalid, "the draft has no image %.40q", image.ID)
		}
		size += images[i].Size
	}
	if adds && size > maxImageBytes {
		return nil, refusal.Coded(refusal.ErrInvalid, "images-too-large", "a draft's images may have at most %d MB together", maxImageBytes>>20)
	}
	return images, nil
}

// indexOfImage finds an image by its content. Among copies, it prefers one with the same name.
func indexOfImage(images []Image, wanted Image) int {
	sameContent := func(image Image) bool { return image.ID == wanted.ID }
	sameName := func(image Image) bool { return sameContent(image) && image.Filename == wanted.Filename }
	if at := slices.IndexFunc(images, sameName); at >= 0 {
		return at
	}
	return slices.IndexFunc(images, sameContent)
}

// copyFilenames gives each of images the name of its own copy in from, if there is one.
func copyFilenames(images, from []Image) {
	from = slices.Clone(from)
	for i, image := range images {
		if at := slices.IndexFunc(from, func(named Image) bool { return named.ID == image.ID }); at >= 0 {
			images[i].Filename = from[at].Filename
			from = slices.Delete(from, at, at+1)
		}
	}
}

// digestOf is the name of the file that holds some content.
func digestOf(content []byte) string {
	digest := sha256.Sum256(content)
	return hex.EncodeToString(digest[:16])
}
