/**
 * The sidecar's errors and notices by their code, for the languages that it does not speak. A text that ends in a colon
 * is for a code that many errors share, and is followed by the sidecar's own message.
 */
export const errorWords: Record<string, { zh: string; pt: string }> = {
  invalid: { zh: "请求无效：", pt: "O pedido não é válido:" },
  forbidden: { zh: "不允许此操作：", pt: "Isto não é permitido:" },
  "not-found": { zh: "找不到：", pt: "Não foi encontrado:" },
  conflict: { zh: "现在无法执行：", pt: "Não é possível agora:" },
  "too-large": { zh: "内容过大：", pt: "É grande demais:" },
  "too-many": { zh: "已达到上限：", pt: "O limite foi atingido:" },
  "pi-refused": { zh: "Pi 拒绝了此操作：", pt: "O Pi recusou:" },
  unsupported: { zh: "Easel 不支持此操作：", pt: "O Easel não faz isto:" },
  internal: { zh: "Easel 出错了：", pt: "O Easel falhou:" },
  "bad-path": { zh: "此路径不可用：", pt: "Este caminho não serve:" },
  encoding: { zh: "文本与文件的编码不符：", pt: "O texto não cabe na codificação do arquivo:" },
  "preview-target": { zh: "无法预览此地址：", pt: "Este endereço não pode ser visualizado:" },
  "folder-missing": { zh: "此会话的文件夹已不存在：", pt: "A pasta desta sessão não existe mais:" },
  unauthorized: {
    zh: "密钥缺失或有误。请在 Pi 中输入 /easel。",
    pt: "O segredo falta ou está errado. Digite /easel no Pi.",
  },
  "outside-project": { zh: "此文件不在项目内。", pt: "Este arquivo fica fora do projeto." },
  "changed-on-disk": { zh: "磁盘上的文件已更改。", pt: "O arquivo mudou no disco." },
  "file-missing": { zh: "此文件不存在。", pt: "Este arquivo não existe." },
  "file-forbidden": { zh: "没有访问此文件的权限。", pt: "Falta permissão para este arquivo." },
  "not-a-folder": { zh: "请输入文件夹的绝对路径。", pt: "Informe o caminho absoluto de uma pasta." },
  "session-not-found": { zh: "此会话不存在。", pt: "Esta sessão não existe." },
  "session-running": {
    zh: "此会话正在运行。请等待，或先停止它。",
    pt: "Esta sessão está em execução. Espere, ou pare-a antes.",
  },
  "session-in-terminal": {
    zh: "此会话已在终端中打开。请先在那里用 /new 离开。",
    pt: "Esta sessão está aberta no terminal. Saia dela lá com /new.",
  },
  "session-reopened": {
    zh: "另一个 Pi 向此会话添加了内容，因此已重新打开。",
    pt: "Outro Pi escreveu nesta sessão, por isso ela foi reaberta.",
  },
  "too-many-sessions": {
    zh: "正在运行的会话已达上限。请等待或停止其中一个。",
    pt: "O limite de sessões em execução foi atingido. Espere ou pare uma delas.",
  },
  "nothing-to-export": {
    zh: "此会话未保存到文件，无法导出。",
    pt: "Esta sessão não está salva, e não há o que exportar.",
  },
  "title-empty": { zh: "标题不能为空。", pt: "O título está vazio." },
  "title-too-long": { zh: "标题过长。", pt: "O título é longo demais." },
  "prompt-empty": { zh: "没有可发送的内容。", pt: "Não há nada para enviar." },
  "prompt-stopped": {
    zh: "已在模型收到之前停止，未发送任何内容。",
    pt: "Parado antes de chegar ao modelo. Nada foi enviado.",
  },
  "prompt-taken": { zh: "Pi 已收到这条消息。", pt: "O Pi já recebeu esta mensagem." },
  "queue-full": { zh: "排队的消息已达上限。", pt: "A fila de mensagens está cheia." },
  "draft-changed": { zh: "草稿已在别处更改，请重试。", pt: "O rascunho mudou em outro lugar. Tente de novo." },
  "images-too-large": { zh: "图片总大小超出上限。", pt: "As imagens, juntas, são grandes demais." },
  "command-not-found": { zh: "没有这个命令。", pt: "Este comando não existe." },
  "command-running": {
    zh: "已有命令在运行。请等待，或先停止它。",
    pt: "Já há um comando em execução. Espere, ou pare-o antes.",
  },
  "command-cancelled": { zh: "已取消，命令未运行。", pt: "Cancelado. O comando não foi executado." },
  "question-gone": { zh: "此问题已被回答或撤回。", pt: "Esta pergunta já foi respondida ou retirada." },
  "pi-left": { zh: "Pi 刚刚离开了此会话，请重试。", pt: "O Pi acabou de sair desta sessão. Tente de novo." },
  "pi-ended": {
    zh: "Pi 没有停止，因此已被结束。发送消息即可继续。",
    pt: "O Pi não parou, por isso foi encerrado. Envie uma mensagem para continuar.",
  },
  "shutting-down": { zh: "Easel 正在关闭。", pt: "O Easel está sendo encerrado." },
  "kernel-not-found": { zh: "没有这个内核。", pt: "Este kernel não existe." },
  "too-many-cells": { zh: "等待运行的单元格过多。", pt: "Há células demais esperando para executar." },
  "input-gone": { zh: "此单元格已不再等待输入。", pt: "A célula não espera mais por essa entrada." },
};
