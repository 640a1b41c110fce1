package imagelimit

import (
	"slices"
	"strings"
	"testing"

	"github.com/pi-easel/pi-easel/bridge/refusal"
	"github.com/pi-easel/pi-easel/rpc"
)

const (
	kb = 1 << 10
	mb = 1 << 20
)

var (
	google  = rpc.RequestLimits{Bytes: 20 * mb, RequestImages: 3600}
	bedrock = rpc.RequestLimits{MessageImages: 20}
	data    = strings.Repeat("A", 16*mb)
)

func images(sizes ...int) (content []rpc.Content) {
	for _, size := range sizes {
		content = append(content, rpc.Content{Type: "image", Data: data[:size]})
	}
	return content
}

// sizesAfter are the sizes that the images have once the extension has scaled them down.
func sizesAfter(content []rpc.Content) (sizes []int) {
	for _, block := range content {
		if block.MaxBytes > 0 {
			sizes = append(sizes, block.MaxBytes)
		} else if IsImage(block) {
			sizes = append(sizes, len(block.Data))
		}
	}
	return sizes
}

func TestImagesAreScaledDownOrLeftOutByTheWholeRequest(t *testing.T) {
	for _, test := range []struct {
		name        string
		request     rpc.RequestSize
		text        string
		has         []int
		given, want []int
		code, limit string
	}{
		{name: "no known limits", request: rpc.RequestSize{Bytes: 900 * mb, Images: 9000}, given: []int{16 * mb, 16 * mb}, want: []int{16 * mb, 16 * mb}},
		{name: "enough room", request: rpc.RequestSize{Limits: google}, given: []int{4 * mb, 5 * mb}, want: []int{4 * mb, 5 * mb}},
		{name: "the large ones share what the small leave", request: rpc.RequestSize{Limits: google}, given: []int{16 * mb, mb, 15 * mb}, want: []int{4 * mb, mb, 4 * mb}},
		{name: "the conversation counts", request: rpc.RequestSize{Limits: google, Bytes: 16 * mb}, given: []int{4 * mb}, want: []int{mb}},
		{name: "the message's own text and images count", request: rpc.RequestSize{Limits: google}, text: data[:6*mb], has: []int{10 * mb}, given: []int{4 * mb}, want: []int{mb}},
		{name: "the last of the room goes to a legible image", request: rpc.RequestSize{Limits: google, Bytes: 18*mb - 130*kb}, given: []int{mb}, want: []int{128 * kb}},
		{
			name: "none is scaled down until it is illegible", request: rpc.RequestSize{Limits: google, Bytes: 18*mb - 200*kb},
			given: []int{mb, mb, kb}, want: []int{128 * kb}, code: "model-request-bytes", limit: "20 MB",
		},
		{
			name: "a conversation that is over the limit already", request: rpc.RequestSize{Limits: rpc.RequestLimits{Bytes: 3 * mb / 2}, Bytes: 30 * mb},
			given: []int{kb}, code: "model-request-bytes", limit: "1.5 MB",
		},
		{
			name: "images in a request", request: rpc.RequestSize{Limits: google, Images: 3598}, has: []int{kb},
			given: []int{kb, kb}, want: []int{kb}, code: "model-request-images", limit: "3600",
		},
		{
			name: "images in a message", request: rpc.RequestSize{Limits: bedrock, Images: 500, StepImages: 20}, has: make([]int, 19),
			given: []int{kb, kb}, want: []int{kb}, code: "model-message-images", limit: "20",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			given := images(test.given...)
			fitted, exceeded := ForMessage(test.request, test.text, test.has).Fit(given)
			if got := sizesAfter(fitted); !slices.Equal(got, test.want) {
				t.Errorf("the sizes are %v, want %v", got, test.want)
			}
			if !slices.Equal(sizesAfter(given), test.given) {
				t.Error("the given images were changed, though another model may get them")
			}
			var err error
			if exceeded != nil {
				err = exceeded.Refusal()
			}
			if refusal.CodeOf(err) != test.code || refusal.DetailOf(err) != test.limit || err != nil && !strings.Contains(err.Error(), "at most "+test.limit) {
				t.Errorf("the refusal is %v, want %s with %s", err, test.code, test.limit)
			}
		})
	}
}

func TestNoSeriesOfMessagesTakesARequestOverItsLimit(t *testing.T) {
	request := rpc.RequestSize{Limits: google}
	for range 50 {
		fitted, _ := ForMessage(request, "", nil).Fit(images(16*mb, 16*mb))
		for _, size := range sizesAfter(fitted) {
			request.Bytes += size
			request.Images++
		}
	}
	if request.Bytes > 18*mb || request.Images < 12 {
		t.Errorf("the request has %d bytes, in %d images", request.Bytes, request.Images)
	}
}

func TestAToolsResultKeepsItsTextAndSharesAMessageWithItsStep(t *testing.T) {
	content := slices.Concat([]rpc.Content{{Type: "text", Text: "cell 1"}}, images(kb, kb, kb), []rpc.Content{{Type: "text", Text: "cell 2"}})
	fitted, exceeded := ForToolResult(rpc.RequestSize{Limits: bedrock, StepImages: 19}, content).Fit(content)
	if want := []rpc.Content{content[0], content[1], content[4]}; !slices.Equal(fitted, want) {
		t.Fatalf("the result has %d blocks", len(fitted))
	}
	if want := "The last 2 images were left out, because this model takes at most 20 images in one message. Ask for fewer at a time."; exceeded.Note() != want {
		t.Errorf("the note is %q", exceeded.Note())
	}
}
