// Reads JSON schemas by name from stdin, and prints a TypeScript declaration for each.
import { json } from "node:stream/consumers";
import { compile } from "json-schema-to-typescript";

const options = { bannerComment: "", additionalProperties: false, format: false };

for (const [name, schema] of Object.entries(await json(process.stdin))) {
  const declaration = await compile(schema, name, options);
  console.log(declaration.replace(/\/\*\*\n \* (.*)\n \*\//g, "/** $1 */")); // short comments on one line
}
