// Pi lists an extension by the folder of its entry point, and this one gives Easel its name there.
export { default } from "../extension/index.ts";
