package browser

// paths decides when asking for one of an app's paths moves its tab. Previews of several pages may share that tab
// with the agent, and each of them asks again whenever it is shown or read.
type paths struct {
	current string // the one that the tab was last brought to
	known   map[string]bool
}

// askForViewer reports whether the tab is to go to a path. It does so only for one that it has never heard of.
func (p *paths) askForViewer(path string, _ Site) bool {
	if p.known[path] {
		return false
	}
	p.current, p.known[path] = path, true
	return true
}

// askForAgent reports whether the tab is to go to a path, which it does for any other than the last. The previews
// that are open by now will show the tab where the agent takes it.
func (p *paths) askForAgent(path string, site Site) bool {
	for _, open := range site.Paths {
		p.known[open] = true
	}
	isOther := path != p.current
	p.current, p.known[path] = path, true
	return isOther
}
