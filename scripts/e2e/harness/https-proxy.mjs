// An HTTPS proxy on loopback, as Tailscale Serve is one in front of Easel. Browsers need `ignoreHTTPSErrors` for it.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";

const certify =
  "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=easel.localhost -keyout key -out cert";

/** Gives the proxy's origin. `target` gives the URL to forward to, at each request. */
export async function httpsProxy(world, target, { rewritesHost = false } = {}) {
  execFileSync("openssl", certify.split(" "), { cwd: world.dir, stdio: "ignore" });
  const [key, cert] = ["key", "cert"].map((name) => world.read(join(world.dir, name)));
  const server = createServer({ key, cert }, (incoming, outgoing) => {
    const { origin, host } = new URL(target());
    const headers = { ...incoming.headers, ...(rewritesHost && { host }) };
    const forwarded = request(origin + incoming.url, { method: incoming.method, headers }, (answer) =>
      answer.on("error", () => outgoing.destroy()).pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
    outgoing.on("close", () => forwarded.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.onClose(() => server.close());
  return `https://easel.localhost:${server.address().port}`;
}
