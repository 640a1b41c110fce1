package attention

import (
	"fmt"
	"strings"

	"github.com/pi-easel/pi-easel/bridge/events"
	"github.com/pi-easel/pi-easel/bridge/session/listing"
)

const maxTitleRunes = 80

// catalogue is the words of a notification in one language. They are here, since no page may be open to word it.
type catalogue struct {
	untitled                 string
	asking, failed, finished string
	// colon goes between those and the text.
	colon string
	// oneFile and files take a number.
	oneFile, files string
	// codes has Easel's own messages. One that ends in a colon is followed by the text, and {} stands for the detail.
	codes map[events.Code]string
}

var catalogues = map[string]catalogue{
	"en": {
		untitled: listing.Untitled, asking: "Waiting for you", failed: "Failed", finished: "Finished", colon: ": ",
		oneFile: "%d file", files: "%d files",
		codes: map[events.Code]string{SetupFailed: "The set-up has failed: "},
	},
	"zh": {
		untitled: "新会话", asking: "等待你回答", failed: "失败", finished: "已完成", colon: "：",
		oneFile: "%d 个文件", files: "%d 个文件",
		codes: map[events.Code]string{
			SetupFailed: "初始化失败：", events.PiCrashed: "Pi 意外结束。再次发送即可继续。",
			events.MakeRoom: "结束另一个会话的后台任务？", events.ShellBypass: "不经其他扩展直接运行？",
			"allow-write": "允许代理修改 {}？", "allow-cells": "允许代理运行笔记本单元格？", "allow-steps": "允许代理在浏览器中操作应用？",
		},
	},
	"pt": {
		untitled: "Nova sessão", asking: "Aguardando você", failed: "Falhou", finished: "Terminou", colon: ": ",
		oneFile: "%d arquivo", files: "%d arquivos",
		codes: map[events.Code]string{
			SetupFailed: "A preparação falhou: ", events.PiCrashed: "O Pi terminou de forma inesperada. Envie de novo para continuar.",
			events.MakeRoom: "Encerrar o trabalho em segundo plano de outra sessão?", events.ShellBypass: "Executar sem as outras extensões?",
			"allow-write": "Permitir que o agente altere {}?", "allow-cells": "Permitir que o agente execute células do notebook?",
			"allow-steps": "Permitir que o agente use o app em um navegador?",
		},
	},
}

func newAlert(title string, a events.Attention) events.Alert {
	alert := events.Alert{InSession: events.InSession{SessionID: a.SessionID}, Reason: a.Reason, Words: map[string]events.AlertWords{}}
	for language, c := range catalogues {
		words := events.AlertWords{Title: shorten(excerpt(title), maxTitleRunes), Body: c.body(a)}
		if title == listing.Untitled {
			words.Title = c.untitled
		}
		alert.Words[language] = words
	}
	return alert
}

func (c catalogue) body(a events.Attention) string {
	if own, known := c.codes[a.Code]; known && strings.HasSuffix(own, c.colon) {
		return own + a.Text
	} else if known {
		return strings.Replace(own, "{}", a.Detail, 1)
	}
	lead := map[events.Reason]string{events.Asking: c.asking, events.Failed: c.failed, events.Unread: c.finished}[a.Reason]
	switch change := a.Change; {
	case change.Files > 0:
		files := c.files
		if change.Files == 1 {
			files = c.oneFile
		}
		size := fmt.Sprintf(files+", +%d −%d", change.Files, change.Additions, change.Deletions)
		return strings.TrimSpace(lead + c.colon + size + "\n" + a.Text)
	case a.Text != "":
		return lead + c.colon + a.Text
	}
	return lead
}
