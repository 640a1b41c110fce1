package surface

import (
	"fmt"
	"slices"

	"github.com/pi-easel/pi-easel/bridge/chat"
)

// splitViewed separates the entry for the document in front, which may be absent, from the selections of an answer.
func splitViewed(s Session, answer []Selection) (*chat.PiViewedFile, []Selection) {
	isViewed := func(entry Selection) bool { return entry.Viewed }
	i := slices.IndexFunc(answer, isViewed)
	if i < 0 {
		return nil, answer
	}
	viewed := &chat.PiViewedFile{Path: answer[i].Resource.Path}
	selections := slices.DeleteFunc(slices.Clone(answer), isViewed)
	if !slices.ContainsFunc(selections, func(entry Selection) bool { return entry.Resource.Path == viewed.Path }) {
		viewed.Text = fmt.Sprintf(`The user is viewing %s, which is what "this file" means.`, quote(relative(s, viewed.Path)))
	}
	return viewed, selections
}
