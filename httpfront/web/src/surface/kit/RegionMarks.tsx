import type { NoteMark } from "../contract";
import type { Region } from "./picture";
import { type Size, styleOver } from "./region";
import "../../ui/note-marks.css";
import "./region-marks.css";

interface Props {
  whole: Size;
  selected?: Region;
  notes: NoteMark[];
  /** The region that a note's element names here, if it does. */
  regionOf(id: string): Region | undefined;
}

/** Draws the selected and the noted regions over its parent, which must be positioned and clip its content. */
export function RegionMarks({ whole, selected, notes, regionOf }: Props) {
  return (
    <>
      {notes.flatMap(({ number, elementIds, sent }, at) =>
        elementIds
          .flatMap((id) => regionOf(id) ?? [])
          .map((region) => (
            <div key={at} className="region-note note-tint" style={styleOver(region, whole)}>
              <span className="note-badge" data-sent={sent}>
                {number}
              </span>
            </div>
          )),
      )}
      {selected && <div className="region-selection" style={styleOver(selected, whole)} />}
    </>
  );
}
