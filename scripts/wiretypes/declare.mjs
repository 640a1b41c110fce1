// Reads JSON schemas by name from stdin, and prints a TypeScript declaration for each.
import { json } from "node:stream/consumers";
import { compile } from "json-schema-to-typescript";

const options = { bannerComment: "", additionalProperties: false, format: false };

for (const [name, schema] of Object.entries(await json(process.stdin))) {
  const compiled = await compile(schema, name, options);
  // An empty interface would admit any value.
  const declaration = compiled.replace(/interface (\w+) \{\s*\}/, "type $1 = Record<string, never>;");
  console.log(declaration.replace(/\/\*\*\n \* (.*)\n \*\//g, "/** $1 */")); // short comments on one line
}
