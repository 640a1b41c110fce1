package httpfront

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/pi-easel/pi-easel/bridge/browser"
)

const (
	// socketProtocol is the subprotocol that the server chooses. The other that a page offers carries its key.
	socketProtocol = "easel"
	// maxLiveRequest leaves room for a long paste.
	maxLiveRequest = 4 << 20
)

// live connects a preview to its session's tab in the host's browser. It is a WebSocket, which keeps input in order and
// takes none of the six connections that a browser allows.
func (s previewRoutes) live(w http.ResponseWriter, r *http.Request) error {
	app, err := s.askedApp(r)
	if err != nil {
		return err
	}
	viewer, err := s.tabs.View(sessionID(r), app)
	if err != nil {
		return err
	}
	defer viewer.Close()
	// The guard has checked the origin. If the upgrade fails, Accept answers by itself.
	if socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{socketProtocol}, InsecureSkipVerify: true}); err == nil {
		serveViewer(r.Context(), socket, viewer)
	}
	return nil
}

func serveViewer(ctx context.Context, socket *websocket.Conn, viewer *browser.Viewer) {
	defer func() { _ = socket.CloseNow() }() // the page connects again whatever the reason was
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		sendUpdates(ctx, socket, viewer)
	}()
	go func() {
		defer cancel()
		pingUntilSilent(ctx, socket)
	}()
	socket.SetReadLimit(maxLiveRequest)
	for {
		var request browser.Request
		if wsjson.Read(ctx, socket, &request) != nil {
			return
		}
		viewer.Handle(ctx, request)
	}
}

// sendUpdates returns when the connection has failed.
func sendUpdates(ctx context.Context, socket *websocket.Conn, viewer *browser.Viewer) {
	for {
		update, err := viewer.Next(ctx)
		kind, data := websocket.MessageBinary, update.Picture
		if err == nil && data == nil {
			kind = websocket.MessageText
			data, err = json.Marshal(update)
		}
		if err != nil || socket.Write(ctx, kind, data) != nil {
			return
		}
	}
}

// pingUntilSilent notices a phone that has left the network, whose preview would keep the browser running.
func pingUntilSilent(ctx context.Context, socket *websocket.Conn) {
	for tick := time.Tick(writeTimeout); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		limited, cancel := context.WithTimeout(ctx, writeTimeout)
		err := socket.Ping(limited)
		cancel()
		if err != nil {
			return
		}
	}
}
