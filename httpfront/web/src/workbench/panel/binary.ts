import { formatBytes } from "../../ui/format";
import { words } from "../../ui/i18n";

const t = words({
  en: {
    notUtf8: "It is not UTF-8 text, and does not say which encoding it has. Choose the one that it was saved in.",
    binary: (kind: string, size: string) => `It is ${kind} of ${size}, which Easel cannot show.`,
    kinds: {
      pdf: "a PDF document",
      archive: "an archive",
      audio: "an audio file",
      video: "a video",
      font: "a font",
      image: "an image",
    },
    other: "a binary file",
  },
  zh: {
    notUtf8: "它不是 UTF-8 文本，也没有说明自己的编码。请选择保存它时所用的编码。",
    binary: (kind, size) => `这是一个 ${size} 的${kind}，Easel 无法显示。`,
    kinds: { pdf: "PDF 文档", archive: "压缩包", audio: "音频文件", video: "视频", font: "字体", image: "图片" },
    other: "二进制文件",
  },
  pt: {
    notUtf8: "Não é texto UTF-8 e não diz qual é a sua codificação. Escolha aquela em que foi salvo.",
    binary: (kind, size) => `É ${kind} de ${size}, que o Easel não consegue mostrar.`,
    kinds: {
      pdf: "um documento PDF",
      archive: "um arquivo compactado",
      audio: "um áudio",
      video: "um vídeo",
      font: "uma fonte",
      image: "uma imagem",
    },
    other: "um arquivo binário",
  },
});

/** Says what a file is that is not UTF-8 text, from the media type that the sidecar found. */
export function describeBytes(bytes: Blob | undefined): string {
  if (!bytes || bytes.type.startsWith("text/")) return t.notUtf8;
  const type = bytes.type.replace(/zip|rar/, "archive");
  const kind = Object.entries(t.kinds).find(([word]) => type.includes(word))?.[1] ?? t.other;
  return t.binary(kind, formatBytes(bytes.size));
}
