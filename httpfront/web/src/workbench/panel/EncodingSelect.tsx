import { report } from "../../state/notices";
import { language, t } from "../../ui/i18n";
import type { OpenDocument } from "../documents/document";

/** The encodings that programs still save in, each with the languages by which a user knows it. */
const encodings: Record<string, string[]> = {
  "windows-1252": ["en", "de", "fr", "es", "pt"],
  "windows-1250": ["pl", "cs", "hu"],
  "windows-1251": ["ru", "uk"],
  "windows-1253": ["el"],
  "windows-1254": ["tr"],
  "windows-1255": ["he"],
  "windows-1256": ["ar"],
  "windows-1257": ["lt", "lv", "et"],
  "windows-1258": ["vi"],
  "windows-874": ["th"],
  gb18030: ["zh-Hans"],
  big5: ["zh-Hant"],
  shift_jis: ["ja"],
  "euc-jp": ["ja"],
  "euc-kr": ["ko"],
  "iso-8859-2": ["pl", "cs", "hu"],
  "iso-8859-15": [],
  "koi8-r": ["ru"],
  macintosh: [],
  "utf-16le": [],
  "utf-16be": [],
  "utf-8": [],
};

const languageNames = new Intl.DisplayNames(language, { type: "language" });

/** A file with a byte-order mark states its own. */
export const hasChosenEncoding = ({ disk: { base } }: OpenDocument) =>
  !!base.encoding && !base.text?.startsWith("\uFEFF");

/** Reads the document's file again in another encoding, which is remembered. */
export function EncodingSelect({ document }: { document: OpenDocument }) {
  const { encoding = "" } = document.disk.base;
  const names = new Set([...Object.keys(encodings), encoding || "utf-8"]);
  return (
    <select
      className="button"
      aria-label={t.panel.encoding}
      value={encoding}
      onChange={({ target }) => document.readAs(target.value).catch(report)}
    >
      {!encoding && <option value="">{t.panel.chooseEncoding}</option>}
      {[...names].map((name) => (
        <option key={name} value={name}>
          {[name, encodings[name]?.map((code) => languageNames.of(code)).join(", ")].filter(Boolean).join(" · ")}
        </option>
      ))}
    </select>
  );
}
