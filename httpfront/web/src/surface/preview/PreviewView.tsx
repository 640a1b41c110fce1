import {
  ArrowLeft,
  ExternalLink,
  Keyboard,
  Monitor,
  Radio,
  RotateCw,
  Smartphone,
  SquareDashedMousePointer,
  Tablet,
  TriangleAlert,
} from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState, useSyncExternalStore } from "react";
import { t } from "../../ui/i18n";
import { isTap } from "../../ui/tap-range";
import { Tool } from "../kit/Tools";
import { Cover, Notices, useDisplay } from "./Notices";
import { type ProblemActions, ProblemList } from "./ProblemList";
import type { Preview } from "./preview";

/** In CSS pixels. */
const widths = [
  { icon: Monitor, label: t.preview.fullWidth, width: undefined },
  { icon: Tablet, label: t.preview.tabletWidth, width: 768 },
  { icon: Smartphone, label: t.preview.phoneWidth, width: 390 },
];

interface Props {
  preview: Preview;
  actions: ProblemActions;
  /** Opens an address of another server. */
  open(url: string): void;
}

export function PreviewView({ preview, actions, open }: Props) {
  const { address, canGoBack, hasPicker, picking, problems, status } = useSyncExternalStore(
    preview.subscribe,
    preview.get,
  );
  const { screen, tab, noBrowser } = useDisplay(preview);
  const isLive = preview.display.live !== undefined;
  const [width, setWidth] = useState<number>();
  const [listed, setListed] = useState(false);
  const togglePicking = () => {
    preview.setPicking(!picking);
    if (!picking && !isTap()) screen?.focus();
  };
  return (
    <div className="editing-surface">
      <div className="editing-bar">
        <button
          type="button"
          className="editing-choice preview-pick"
          title={t.preview.pickHint}
          aria-pressed={picking}
          disabled={(!hasPicker || tab?.driven) && !picking}
          onClick={togglePicking}
        >
          <SquareDashedMousePointer size={16} aria-hidden /> {t.preview.pick}
        </button>
        <span className="editing-group">
          <Tool
            icon={ArrowLeft}
            label={t.preview.back}
            disabled={!isLive && (!canGoBack || !hasPicker)}
            onClick={() => preview.go("back")}
          />
          <Tool icon={RotateCw} label={t.preview.reload} disabled={!status} onClick={() => preview.go("reload")} />
        </span>
        <AddressBar preview={preview} open={open} />
        <span className="editing-group">
          {isLive && tab?.size.touch && (
            <Tool icon={Keyboard} label={t.preview.typeInApp} onClick={() => screen?.focus()} />
          )}
          <Tool
            icon={Radio}
            label={t.preview.live}
            pressed={isLive}
            disabled={!status || noBrowser}
            onClick={() => preview.setLive(!isLive)}
          />
        </span>
        <span className="editing-group">
          {widths.map((each) => (
            <Tool
              key={each.label}
              icon={each.icon}
              label={each.label}
              pressed={each.width === width}
              onClick={() => {
                setWidth(each.width);
                preview.display.live?.sendSize();
              }}
            />
          ))}
          <a
            className="icon-button"
            href={address.startsWith("/") ? (preview.target || preview.display.origin) + address : address}
            target="_blank"
            rel="noopener noreferrer"
            title={t.preview.newTab}
            aria-label={t.preview.newTab}
          >
            <ExternalLink size={16} aria-hidden />
          </a>
        </span>
        {problems.length > 0 && (
          <button
            type="button"
            className="editing-choice preview-badge"
            title={t.preview.problems(problems.length)}
            aria-label={t.preview.problems(problems.length)}
            aria-expanded={listed}
            onClick={() => setListed(!listed)}
          >
            <TriangleAlert size={14} aria-hidden /> {problems.length}
          </button>
        )}
      </div>
      <Notices preview={preview} />
      <Stage preview={preview} width={width}>
        <Cover preview={preview} />
      </Stage>
      {listed && problems.length > 0 && <ProblemList preview={preview} problems={problems} actions={actions} />}
    </div>
  );
}

function AddressBar({ preview, open }: Omit<Props, "actions">) {
  const [typed, setTyped] = useState<string>();
  function go(text: string) {
    const address = preview.addressOf(text);
    if (address) preview.go({ address });
    else open(/^\w+:\/\//.test(text) ? text : `http://${text}`);
    setTyped(undefined);
  }
  return (
    <input
      className="preview-address"
      aria-label={t.preview.address}
      spellCheck={false}
      autoCapitalize="off"
      value={typed ?? preview.shown()}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={() => setTyped(undefined)}
      onKeyDown={(event) => event.key === "Enter" && go(event.currentTarget.value.trim())}
    />
  );
}

/** Holds the app. A width that the panel does not have is shown smaller. */
function Stage({ preview, width, children }: { preview: Preview; width?: number; children: ReactNode }) {
  const stage = useRef<HTMLDivElement>(null);
  const { element } = preview;

  useLayoutEffect(() => stage.current?.prepend(element), [element]);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const scale = Math.min(1, (entry?.contentRect.width || 1) / (width ?? 1));
      element.style.cssText = width ? `width:${width}px;height:${100 / scale}%;scale:${scale}` : "";
    });
    if (stage.current) observer.observe(stage.current);
    return () => observer.disconnect();
  }, [element, width]);

  return (
    <div className="preview-stage" ref={stage}>
      {children}
    </div>
  );
}
