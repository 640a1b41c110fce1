package webpage

import (
	"fmt"

	"github.com/chromedp/cdproto/page"

	"github.com/pi-easel/pi-easel/bridge/browser/internal/devtools"
)

// Dialog is a page's alert, confirm, prompt or beforeunload.
type Dialog struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Text is what a prompt's field starts with.
	Text string `json:"text,omitempty"`
}

// Answer closes a dialog.
type Answer struct {
	Accept bool   `json:"accept"`
	Text   string `json:"text,omitempty"`
}

func (p *Page) watchDialogs(handlers devtools.Handlers) {
	devtools.On(handlers, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) {
		dialog := Dialog{Kind: string(e.Type), Message: fmt.Sprintf("%.2000s", e.Message), Text: fmt.Sprintf("%.2000s", e.DefaultPrompt)}
		p.setDialog(&dialog)
		p.listener.Asked(p, dialog)
		p.listener.Changed(p)
	})
	devtools.On(handlers, page.JavascriptDialogClosed, func(page.EventJavascriptDialogClosed) {
		p.setDialog(nil)
		p.listener.Changed(p)
	})
}

func (p *Page) setDialog(dialog *Dialog) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dialog = dialog
}

// Answer does nothing if there is no dialog. It does not wait.
func (p *Page) Answer(answer Answer) {
	p.setDialog(nil)
	devtools.Send(p.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: answer.Accept, PromptText: answer.Text})
}
