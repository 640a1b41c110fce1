import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { root } from "./world.mjs";

/** The environment that scripts/test installs, with ipykernel, nbclient and matplotlib. */
export const jupyter = join(root, ".tools/jupyter");

export const useAsVenv = (world) => symlinkSync(jupyter, join(world.project, ".venv"));

/** A notebook whose cells have the ids c1, c2 and so on. A cell is its code, or its fields. */
export function notebookOf(...cells) {
  const cell = (given, index) => ({
    cell_type: "code",
    execution_count: null,
    id: `c${index + 1}`,
    metadata: {},
    outputs: [],
    ...(typeof given === "string" ? { source: given } : given),
  });
  const kernelspec = { display_name: "Python 3", language: "python", name: "python3" };
  return `${JSON.stringify({ cells: cells.map(cell), metadata: { kernelspec }, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
}

const oracle = `
import json, sys, nbclient, nbformat
def results(notebook):
    for cell in notebook.cells:
        outputs = []
        for output in cell.get("outputs", []):  # where a stream breaks depends on timing
            if output.output_type == "stream" and outputs and outputs[-1].get("name") == output.name:
                outputs[-1].text += output.text
            else:
                outputs.append(output)
        yield {"count": cell.get("execution_count"), "outputs": outputs}
text = open(sys.argv[1], encoding="utf-8").read()
nbformat.validate(json.loads(text))
notebook = nbformat.reads(text, as_version=4)
saved = json.loads(json.dumps(list(results(notebook))))
nbclient.NotebookClient(notebook).execute()
print(json.dumps({"saved": saved, "expected": list(results(notebook))}))
`;

/** Validates a saved notebook. Gives its counts and outputs as `saved`, and nbclient's for the same cells as `expected`. */
export async function compareWithNbclient(world, name) {
  const options = { cwd: world.project, env: world.env };
  const { stdout } = await promisify(execFile)(join(jupyter, "bin/python"), ["-c", oracle, name], options);
  return JSON.parse(stdout);
}
