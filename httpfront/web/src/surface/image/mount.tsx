import { t } from "../../ui/i18n";
import { imageType } from "../../ui/images";
import type { ElementImage, SurfaceDocument, SurfaceSelection, SurfaceView } from "../contract";
import { hashText } from "../kit/anchor";
import { fileName } from "../kit/excerpt";
import { encodeCrop, loadImage, type Region } from "../kit/picture";
import { regionId } from "../kit/region";
import { rendered } from "../kit/render";
import { ImageView } from "./ImageView";
import { Regions } from "./regions";
import "./image.css";

export async function mountImage(
  container: HTMLElement,
  document: SurfaceDocument,
  publish: (selection: SurfaceSelection | null) => void,
): Promise<SurfaceView> {
  const { path, bytes = new Blob() } = document;
  const url = URL.createObjectURL(new Blob([bytes], { type: imageType(path) }));
  const image = await loadImage(url).catch(() => {
    URL.revokeObjectURL(url);
    throw new Error(t.image.damaged);
  });
  const regions = new Regions(image);
  const { whole } = regions;
  const facts = [
    `The image has ${whole.width} by ${whole.height} pixels. A region's id is "X,Y,WIDTHxHEIGHT", from its top left corner.`,
  ];

  const rowOf = (region: Region) => ({ id: regionId(region), type: "region", ...region });
  const regionsOf = ({ elements }: SurfaceSelection) => elements.flatMap(({ id }) => regions.parse(id));
  const pixelsOf = (selection: SurfaceSelection) =>
    regionsOf(selection)
      .map((region) => hashText(crop(region).data))
      .join();

  const crop = (region: Region): ElementImage => ({ elementId: regionId(region), ...encodeCrop(image, region) });

  let published: Region | undefined;
  const stopPublishing = regions.subscribe(() => {
    const { selected } = regions.get();
    if (selected === published) return;
    published = selected;
    if (!selected) return publish(null);
    const resource = { path, display: `${fileName(path)} ${regionId(selected)}` };
    publish({ resource, elements: [rowOf(selected)], summary: t.image.region(selected.width, selected.height), facts });
  });

  const view: SurfaceView = {
    hasPicture: () => true,
    prepare: (selection) => ({ ...selection, images: regionsOf(selection).map(crop) }),
    read({ ids, offset, limit }) {
      const asked = ids?.flatMap((id) => regions.parse(id)) ?? [whole];
      if (asked.length < (ids?.length ?? 0)) throw new Error(`there is no such region. ${facts[0]}`);
      const page = asked.slice(offset, offset + limit);
      return { elements: page.map(rowOf), total: asked.length, images: page.slice(0, 8).map(crop), notes: facts };
    },
    focus(ids) {
      regions.select(ids.flatMap((id) => regions.parse(id))[0]);
      return ids.filter((id) => regions.parse(id).length > 0);
    },
    anchor: pixelsOf,
    relocate: (selection, anchor) => (pixelsOf(selection) === anchor ? selection : null),
    // A region stays where it is, whatever is drawn there now.
    findEdited: (selection) => regionsOf(selection).map(regionId),
    markNotes: (marks) => regions.markNotes(marks),
    unmount() {
      stopPublishing();
      URL.revokeObjectURL(url);
      publish(null);
    },
  };
  return rendered(view, container, <ImageView regions={regions} name={fileName(path)} size={bytes.size} />);
}
