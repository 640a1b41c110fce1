import { convertToExcalidrawElements, getDataURL } from "@excalidraw/excalidraw";
import type { BinaryFiles } from "@excalidraw/excalidraw/types";
import { BeforeAfter } from "../../../ui/diff/BeforeAfter";
import { Pending } from "../../../ui/Pending";
import { useLoad } from "../../../ui/useLoad";
import { render } from "../render";
import { extentOf, extentOfAll, type SceneElement } from "../scene/element";
import { type Box, grow } from "../scene/geometry";
import type { Scene } from "../scene/scene";
import type { ShapeDifference } from "./differences";
import "./marked-pictures.css";

type Side = "before" | "after";

interface Props {
  scenes: Record<Side, Scene>;
  backgrounds: Record<Side, string>;
  files: BinaryFiles;
  marks: (ShapeDifference & { id: string; title: string })[];
  /** Otherwise only the marked shapes are drawn. */
  isWhole: boolean;
}

/** Around the shapes, in the drawing's units. It has room for a frame's name. */
const margin = 30;
/** In pixels. */
const longestSide = 1400;
/** A mark has a little room around its shape, and a line gets one that can be clicked. */
const markPadding = 6;

/** Both versions in the same frame, so that what has moved can be seen to have. */
export function MarkedPictures(props: Props) {
  const { scenes, marks, isWhole } = props;
  const drawn = (side: Side) => {
    const ids = new Set(marks.map((mark) => mark[side]?.id));
    return scenes[side].all().filter(({ id, containerId }) => isWhole || ids.has(id) || ids.has(containerId ?? ""));
  };
  const elements = { before: drawn("before"), after: drawn("after") };
  const frame = grow(extentOfAll([...elements.before, ...elements.after]), margin);
  const pictureOf = (side: Side) =>
    elements[side].length > 0 && <Picture {...props} side={side} elements={elements[side]} frame={frame} />;
  return (
    <BeforeAfter before={pictureOf("before")} after={pictureOf("after")} wide={isWhole && frame.width > frame.height} />
  );
}

function Picture(props: Props & { side: Side; elements: SceneElement[]; frame: Box }) {
  const { side, elements, frame, files, backgrounds, marks, isWhole } = props;
  const { value, error } = useLoad(side, async () => {
    const unseen = convertToExcalidrawElements([{ type: "rectangle", ...frame, opacity: 0 }]);
    const scale = Math.min(2, longestSide / Math.max(frame.width, frame.height));
    const picture = { elements: [...unseen, ...elements], files, background: backgrounds[side] };
    return getDataURL(await render(picture, "png", { scale, isTransparent: false, padding: 0 }));
  });
  const placeOf = (element: SceneElement) => {
    const { x, y, width, height } = grow(extentOf(element), markPadding);
    const share = (length: number, of: number) => `${(100 * length) / of}%`;
    const across = { left: share(x - frame.x, frame.width), width: share(width, frame.width) };
    return { ...across, top: share(y - frame.y, frame.height), height: share(height, frame.height) };
  };
  const area = (element?: SceneElement) => (element?.width ?? 0) * (element?.height ?? 0);
  const maxHeight = isWhole ? 520 : 180;
  const size = {
    aspectRatio: `${frame.width} / ${frame.height}`,
    maxWidth: Math.min(frame.width, (maxHeight * frame.width) / frame.height),
  };
  if (error) return <Pending error={error} />;
  return (
    <div className="marked-picture" style={size}>
      {value && <img src={value} alt="" />}
      {marks
        .toSorted((a, b) => area(b[side]) - area(a[side]))
        .map(
          ({ id, title, kinds, [side]: element }) =>
            element && (
              <button
                key={id}
                type="button"
                title={title}
                data-difference={id}
                data-kind={kinds[0]}
                style={placeOf(element)}
              />
            ),
        )}
    </div>
  );
}
