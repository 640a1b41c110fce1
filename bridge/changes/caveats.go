package changes

import "github.com/pi-easel/pi-easel/bridge/changes/internal/checkpoint"

// Caveats say why a commit may not be exactly the session's work.
type Caveats struct {
	// Gaps are those of the turns since the session's last commit.
	checkpoint.Gaps
	// Background says that some of its changes were made while only background work was running, so they may be the user's.
	Background bool `json:"background,omitempty"`
}

func commitCaveats(turns []checkpoint.Record, history history, own ownCommits) (caveats Caveats) {
	through := ""
	for _, commit := range own.Commits {
		through = max(through, commit.Through)
	}
	for _, turn := range turns {
		if turn.MessageID > through {
			caveats.Add(turn.Gaps)
		}
		for _, change := range turn.Changes {
			caveats.Background = caveats.Background || turn.Background && !history.has(turn.MessageID, change.Path)
		}
	}
	return caveats
}
