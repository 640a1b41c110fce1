/** The page's part in the agent's `notebook_run`. The sidecar runs the cells between the plan and the report. */

import type { RunStatus } from "../../api/wire";
import type { SurfaceView } from "../contract";
import { describeRun } from "./describe";
import { withImages } from "./images";
import type { Kernel } from "./kernel";
import type { Notebook } from "./notebook";
import { findRunCell } from "./run-anchor";
import { requireIndex } from "./stale-edits";

export function runMethods(notebook: Notebook, kernel: Kernel): SurfaceView["methods"] {
  return {
    planRun(ids) {
      const { cells } = notebook.get();
      const named = Array.isArray(ids) && ids.length > 0;
      return kernel.plan(named ? ids.map((id) => requireIndex(cells, id)) : kernel.allCells);
    },
    async reportRun(params) {
      await kernel.saveOutputs();
      const { cells } = notebook.get();
      const ran = params as { anchor: unknown; status: RunStatus }[];
      const found = ran.flatMap(({ anchor, status }) => {
        const cell = findRunCell(cells, anchor);
        return cell ? { index: cells.indexOf(cell), status } : [];
      });
      const { remarks, ...described } = describeRun(cells, found);
      if (found.length < ran.length)
        remarks.push(`${ran.length - found.length} cells were removed or edited meanwhile`);
      return { ...(await withImages(described)), notes: remarks };
    },
    saveOutputs: () => kernel.saveOutputs(),
  };
}
