// Loaded before a dev server that asks npm for its latest version and has no setting against that.
const online = fetch;

globalThis.fetch = (input, options) => {
  const { hostname } = new URL(input.url ?? input);
  const isLocal = ["", "localhost", "127.0.0.1", "[::1]"].includes(hostname);
  return isLocal ? online(input, options) : Promise.reject(new TypeError(`a test may not reach ${hostname}`));
};
