package session

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/pi/worker"
	"github.com/pi-easel/pi-easel/bridge/session/dialogs"
	"github.com/pi-easel/pi-easel/rpc"
)

// showWorkerUI takes what another extension asks or shows in the session's worker, which may still be starting.
func (st *sessionState) showWorkerUI(request worker.UIRequest) {
	switch request.Method {
	case worker.Confirm, worker.Select, worker.Input, worker.Editor:
		st.addWorkerDialog(request)
	case worker.Notify:
		st.events.Publish(extensionNotice(request.NotifyType, request.Message))
	case worker.SetEditorText:
		st.events.Publish(editorText(request.Text))
	case worker.SetWidget:
		st.widgets.SetWidget(rpc.Widget{Key: request.WidgetKey, Lines: request.WidgetLines, Below: request.WidgetPlacement == "belowEditor"})
	case worker.SetStatus:
		st.widgets.SetStatus(rpc.StatusText{Key: request.StatusKey, Text: request.StatusText})
	case worker.Retry:
		if b := st.bindings[st.holder]; b != nil {
			b.reply.AnnounceRetry(request.Attempt, request.Message, request.Delay)
		}
	}
}

func (st *sessionState) addWorkerDialog(request worker.UIRequest) {
	w := st.lease.Worker()
	question := rpc.Question{
		ID: request.ID, Kind: request.Method, Title: request.Title, Message: request.Message,
		Options: request.Options, Placeholder: request.Placeholder, Prefill: request.Prefill,
	}
	st.dialogs.Add(question, func(answer rpc.AnswerParams) (bool, error) {
		dismissed := answer.Value == nil && answer.Confirmed == nil
		return true, w.Answer(worker.UIResponse{ID: answer.ID, Value: answer.Value, Confirmed: answer.Confirmed, Cancelled: dismissed})
	})
	if request.Timeout > 0 {
		st.loop.After(time.Duration(request.Timeout)*time.Millisecond, func() { st.dialogs.Withdraw(request.ID) })
	}
}

func (st *sessionState) clearWorkerUI() {
	st.widgets = dialogs.Widgets{}
	st.dialogs.WithdrawOlderThan(0)
}

func extensionNotice(level, message string) *events.Notice {
	return &events.Notice{Level: cmp.Or(events.Level(level), events.Info), Message: message}
}

func editorText(text string) *events.EditorTextSet {
	return &events.EditorTextSet{ID: uuid.NewString(), Text: text}
}
