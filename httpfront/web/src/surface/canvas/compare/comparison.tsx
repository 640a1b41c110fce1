import type { BinaryFiles } from "@excalidraw/excalidraw/types";
import { t } from "../../../ui/i18n";
import type { Comparison, Versions } from "../../contract";
import { preview } from "../../kit/excerpt";
import { showing } from "../../kit/render";
import { elementsOf } from "../restore";
import { relocateNote } from "../scene/anchors";
import { DrawingFile } from "../scene/file";
import { rowOf } from "../scene/rows";
import { Scene } from "../scene/scene";
import { typeset } from "../typeset";
import { compareScenes, type ShapeDifference, wordsOf } from "./differences";
import { MarkedPictures } from "./MarkedPictures";
import { restoreShapes } from "./restore";

const imagesIn = (...files: DrawingFile[]): BinaryFiles =>
  Object.fromEntries(files.flatMap(({ images }) => images.map((image) => [image.id, image])));

export async function compareDrawings({ before = "", after = "" }: Versions): Promise<Comparison> {
  const [first, second] = [new DrawingFile(before), new DrawingFile(after)];
  const scenes = { before: new Scene(await elementsOf(first)), after: new Scene(await elementsOf(second)) };
  const { differences, successors } = compareScenes(scenes.before, scenes.after);
  const ids = differences.map((_, index) => `${index + 1}`);
  const differenceOf = (id: string) => differences[Number(id) - 1] as ShapeDifference;
  const files = imagesIn(first, second);
  const backgrounds = { before: first.settings.viewBackgroundColor, after: second.settings.viewBackgroundColor };

  function titleOf({ before, after, kinds }: ShapeDifference): string {
    const names = [before && wordsOf(scenes.before, before), after && wordsOf(scenes.after, after)];
    const shown = kinds.includes("reworded") ? names : [names[1] ?? names[0]];
    const isArrow = (after ?? before)?.type === "arrow";
    const name = shown.map((words) => (words ? `“${preview(words)}”` : t.compare.unnamed(isArrow))).join(" → ");
    return t.compare.shape(
      name,
      kinds.map((kind) => t.compare.kinds[kind]),
    );
  }

  return {
    differences: ids,
    describe(id) {
      const difference = differenceOf(id);
      const [before, after] = (["before", "after"] as const).map(
        (side) => difference[side] && rowOf(scenes[side], difference[side]),
      );
      return { text: titleOf(difference), elementIds: after ? [after.id] : [], before, after };
    },
    sections(only) {
      const shown = only ?? ids;
      const marks = shown.map((id) => ({ ...differenceOf(id), id, title: titleOf(differenceOf(id)) }));
      const pictures = { scenes, files, backgrounds, marks, isWhole: !only };
      return [
        ...(marks.length > 0 ? [{ differences: shown, show: showing(() => <MarkedPictures {...pictures} />) }] : []),
        ...marks.map(({ id, title }) => ({ title, differences: [id] })),
      ];
    },
    follow(elementIds, anchor) {
      const anchored = relocateNote(scenes.before, anchor);
      const noted = new Set(anchored.length > 0 ? anchored : elementIds);
      const concerns = ({ before, after }: ShapeDifference) => noted.has((before ?? after)?.id ?? "");
      return {
        elementIds: [...noted].flatMap(
          (id) => (scenes.before.find(id) ? successors.get(id) : scenes.after.find(id))?.id ?? [],
        ),
        differences: ids.filter((id) => concerns(differenceOf(id))),
      };
    },
    async restore(chosen, side, current) {
      // With nothing else to keep, the file gets its very bytes back, so that git sees no change.
      const [wanted, other] = side === "before" ? [before, after] : [after, before];
      const hasSameSettings = JSON.stringify(first.settings) === JSON.stringify(second.settings);
      if (current === other && chosen.length === ids.length && hasSameSettings) return wanted;
      const file = new DrawingFile(current);
      const loaded = await elementsOf(file);
      const elements = restoreShapes(chosen.map(differenceOf), scenes, side, loaded, typeset);
      return file.merge(loaded, { elements, settings: file.settings, files: { ...files, ...imagesIn(file) } });
    },
  };
}
