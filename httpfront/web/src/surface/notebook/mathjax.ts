import { MathJaxTexFont } from "@mathjax/mathjax-tex-font/js/svg.js";
import { browserAdaptor } from "@mathjax/src/js/adaptors/browserAdaptor.js";
import type { MathItem } from "@mathjax/src/js/core/MathItem.js";
import { HTMLHandler } from "@mathjax/src/js/handlers/html/HTMLHandler.js";
import { TeX } from "@mathjax/src/js/input/tex.js";
import "@mathjax/src/js/input/tex/ams/AmsConfiguration.js";
import "@mathjax/src/js/input/tex/amscd/AmsCdConfiguration.js";
import "@mathjax/src/js/input/tex/bbox/BboxConfiguration.js";
import "@mathjax/src/js/input/tex/boldsymbol/BoldsymbolConfiguration.js";
import "@mathjax/src/js/input/tex/braket/BraketConfiguration.js";
import "@mathjax/src/js/input/tex/cancel/CancelConfiguration.js";
import "@mathjax/src/js/input/tex/cases/CasesConfiguration.js";
import "@mathjax/src/js/input/tex/color/ColorConfiguration.js";
import "@mathjax/src/js/input/tex/enclose/EncloseConfiguration.js";
import "@mathjax/src/js/input/tex/gensymb/GensymbConfiguration.js";
import "@mathjax/src/js/input/tex/mathtools/MathtoolsConfiguration.js";
import "@mathjax/src/js/input/tex/newcommand/NewcommandConfiguration.js";
import "@mathjax/src/js/input/tex/noundefined/NoUndefinedConfiguration.js";
import "@mathjax/src/js/input/tex/textmacros/TextMacrosConfiguration.js";
import "@mathjax/src/js/input/tex/unicode/UnicodeConfiguration.js";
import "@mathjax/src/js/input/tex/upgreek/UpgreekConfiguration.js";
import { SVG } from "@mathjax/src/js/output/svg.js";
import { SafeHandler } from "@mathjax/src/js/ui/safe/SafeHandler.js";
import type { Formula } from "./maths";

type Item = MathItem<HTMLElement, unknown, unknown>;

const packages = `base ams amscd bbox boldsymbol braket cancel cases color enclose gensymb mathtools newcommand
  noundefined textmacros unicode upgreek`.split(/\s+/);

const handler = SafeHandler(new HTMLHandler<HTMLElement, unknown, unknown>(browserAdaptor()));
const output = new SVG({ fontData: MathJaxTexFont, fontCache: "none", linebreaks: { inline: false } });

/** The maths of one notebook. Formulas are read in order, so that macros, labels and numbers carry from cell to cell. */
export class Typesetter {
  private readonly input = new TeX({ packages, tags: "ams" });
  private readonly document = handler.create(document, {
    InputJax: this.input,
    OutputJax: output,
    safeOptions: { allow: { URLs: "none", classes: "none", cssIDs: "none", styles: "safe" } },
  });
  private readonly items = new Map<string, Item[]>();

  /** `texts` has the formulas of each text, by an id for {@link render}. */
  constructor(texts: ReadonlyMap<string, Formula[]>) {
    for (const [id, formulas] of texts) this.read(id, formulas);
    this.document.compile();
    const styles = output.styleSheet(this.document) as HTMLElement;
    if (styles.isConnected) return;
    // It embeds a font for breaking lines, which we do not ask of it and the page's policy would refuse.
    styles.textContent = styles.textContent.replace(/@font-face[^}]*\}/g, "");
    document.head.append(styles);
  }

  /** A text that the notebook did not have when this was made comes after all the others. */
  render(id: string, formulas: Formula[]): Node[] {
    const items = this.items.get(id) ?? this.read(id, formulas);
    return items.map((item, at) => this.draw(item, formulas[at]?.raw ?? ""));
  }

  private read(id: string, formulas: Formula[]): Item[] {
    const items = formulas.map(({ tex, display }): Item => {
      // Every package that we have is loaded already.
      const item = new this.document.options.MathItem(tex.replace(/\\require\{\w*\}/g, ""), this.input, display);
      item.setMetrics(16, 8, 640, 1);
      this.document.math.push(item);
      return item;
    });
    this.items.set(id, items);
    return items;
  }

  /** The drawing has no text, so the formula as written is there for selections and screen readers. */
  private draw(item: Item, raw: string): Node {
    try {
      item.compile(this.document);
      item.typeset(this.document);
    } catch {
      return new Text(raw);
    }
    const drawn = item.typesetRoot.cloneNode(true) as HTMLElement;
    drawn.firstElementChild?.setAttribute("aria-hidden", "true");
    drawn.append(Object.assign(document.createElement("span"), { className: "notebook-tex", textContent: raw }));
    return drawn;
  }
}
