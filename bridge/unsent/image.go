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
		known := indexOfImage(before, image.ID)
		switch {
		case known >= 0:
			images[i] = before[known]
		case image.URL == "":
			return nil, refusal.New(refusal.ErrInvalid, "the draft has no image %.40q", image.ID)
		default:
			adds = true
		}
		size += images[i].Size
	}
	if adds && size > maxImageBytes {
		return nil, refusal.Coded(refusal.ErrInvalid, "images-too-large", "a draft's images may have at most %d MB together", maxImageBytes>>20)
	}
	return images, nil
}

func indexOfImage(images []Image, id string) int {
	return slices.IndexFunc(images, func(image Image) bool { return image.ID == id })
}

// digestOf is the name of the file that holds some content.
func digestOf(content []byte) string {
	digest := sha256.Sum256(content)
	return hex.EncodeToString(digest[:16])
}
