// Package imagelimit decides how new images fit into the requests of a session's model.
//
// Pi scales each image down by itself, but does not look at the request as a whole. Every request repeats the
// conversation, so an image that takes it over the provider's limit would make all later ones fail too. This package
// gives each new image the size that it may have, and the extension has Pi's resizer apply that.
package imagelimit

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

// minImageBytes is the least that an image is scaled down to, in base64. A screenshot is still legible at that size.
const minImageBytes = 128 << 10

// Room is what a request can still take, for the images of one message.
type Room struct {
	limits        rpc.RequestLimits
	bytes         int
	requestImages int
	messageImages int
}

// ForMessage is the room in a new message, which already has a text and images of the given sizes.
func ForMessage(request rpc.RequestSize, text string, imageSizes []int) Room {
	orUnlimited := func(limit int) int {
		if limit <= 0 {
			return math.MaxInt
		}
		return limit
	}
	limits := request.Limits
	maxBytes := orUnlimited(limits.Bytes)
	room := Room{
		limits: limits,
		// A tenth is left for the text that the conversation has yet to get.
		bytes:         maxBytes - maxBytes/10 - request.Bytes - len(text),
		requestImages: orUnlimited(limits.RequestImages) - request.Images - len(imageSizes),
		messageImages: orUnlimited(limits.MessageImages) - len(imageSizes),
	}
	for _, size := range imageSizes {
		room.bytes -= size
	}
	return room
}

// ForToolResult is the room in a tool's result. Providers get the results of one step as one message.
func ForToolResult(request rpc.RequestSize, content []rpc.Content) Room {
	room := ForMessage(request, "", nil)
	room.messageImages -= request.StepImages
	for _, block := range content {
		room.bytes -= len(block.Text)
	}
	return room
}

// IsImage reports whether a block is an image.
func IsImage(block rpc.Content) bool { return block.Type == "image" }

// Fit returns the content with as many of its images as fit, from the first on. Those that must be scaled down have
// MaxBytes. If any is left out, it also returns the limit that is the reason.
func (r Room) Fit(content []rpc.Content) (fitted []rpc.Content, exceeded *Exceeded) {
	var sizes []int
	least := 0
	for _, block := range content {
		if IsImage(block) {
			size := min(len(block.Data), minImageBytes)
			if exceeded == nil {
				exceeded = r.exceededBy(len(sizes)+1, least+size)
			}
			if exceeded != nil {
				exceeded.LeftOut++
				continue
			}
			sizes, least = append(sizes, len(block.Data)), least+size
		}
		fitted = append(fitted, block)
	}
	// One message takes at most half of the room, so that later ones have some too.
	maxBytes := largestShare(sizes, max(r.bytes/2, least))
	for i, block := range fitted {
		if len(block.Data) > maxBytes {
			fitted[i].MaxBytes = maxBytes
		}
	}
	return fitted, exceeded
}

// largestShare is the size to which the larger images must be cut, for all to have at most budget together.
func largestShare(sizes []int, budget int) int {
	slices.Sort(sizes)
	for i, size := range sizes {
		if share := budget / (len(sizes) - i); size > share {
			return share
		}
		budget -= size
	}
	return math.MaxInt
}

func (r Room) exceededBy(images, bytes int) *Exceeded {
	switch {
	case images > r.messageImages:
		return &Exceeded{kind: messageImages, Limit: strconv.Itoa(r.limits.MessageImages)}
	case images > r.requestImages:
		return &Exceeded{kind: requestImages, Limit: strconv.Itoa(r.limits.RequestImages)}
	case bytes > r.bytes:
		return &Exceeded{kind: requestBytes, Limit: megabytes(r.limits.Bytes)}
	}
	return nil
}

// ResizeRefusal is the error for a prompt with an image that had to be scaled down, and could not be.
func (r Room) ResizeRefusal() error {
	limit := megabytes(r.limits.Bytes)
	return refusal.WithDetail(refusal.Coded(refusal.ErrInvalid, "image-not-resized",
		"Not sent: this model takes at most %s in one request, and Pi could not scale an image down. Its file may be damaged.", limit), limit)
}

func megabytes(bytes int) string {
	return strconv.FormatFloat(math.Round(float64(bytes)/(1<<20)*100)/100, 'f', -1, 64) + " MB"
}

type limitKind int

const (
	requestBytes limitKind = iota
	requestImages
	messageImages
)

// Exceeded is a limit that keeps images out of a message.
type Exceeded struct {
	kind limitKind
	// Limit reads the same in every language, such as "20 MB" or "100".
	Limit   string
	LeftOut int
}

// Refusal is the error for a prompt, which is sent with all its images or not at all.
func (e Exceeded) Refusal() error {
	const makeRoom = "Remove an image, send /compact, or start a new session."
	var err error
	switch e.kind {
	case requestBytes:
		err = refusal.Coded(refusal.ErrInvalid, "model-request-bytes", "Not sent: %s. Even scaled down, the images do not fit. %s", e.rule(), makeRoom)
	case requestImages:
		err = refusal.Coded(refusal.ErrInvalid, "model-request-images", "Not sent: %s. %s", e.rule(), makeRoom)
	case messageImages:
		err = refusal.Coded(refusal.ErrInvalid, "model-message-images", "Not sent: %s. Send them in several messages.", e.rule())
	}
	return refusal.WithDetail(err, e.Limit)
}

// Note tells the model what is missing from a message that has gone without some images.
func (e Exceeded) Note() string {
	missing := "The last image was"
	if e.LeftOut > 1 {
		missing = fmt.Sprintf("The last %d images were", e.LeftOut)
	}
	advice := "The user can make room with /compact."
	if e.kind == messageImages {
		advice = "Ask for fewer at a time."
	}
	return fmt.Sprintf("%s left out, because %s. %s", missing, e.rule(), advice)
}

func (e Exceeded) rule() string {
	return fmt.Sprintf(map[limitKind]string{
		requestBytes:  "this model takes at most %s in one request, and the conversation so far counts",
		requestImages: "this model takes at most %s images in one request, and those in the conversation count",
		messageImages: "this model takes at most %s images in one message",
	}[e.kind], e.Limit)
}
