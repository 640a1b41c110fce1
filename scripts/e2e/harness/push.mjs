// A push service on loopback, which decrypts what it gets, and what a browser needs to use it in place of its own.
import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { until } from "./wait.mjs";

/** Runs in every page of a test, so that none can subscribe with the browser's real push service. */
export function withoutPushService() {
  if (!globalThis.PushManager) return;
  PushManager.prototype.subscribe = () => Promise.reject(new DOMException("No push service.", "AbortError"));
}

/** Runs in a page, and has the browser subscribe with one of the service's devices. */
export function withSubscription(subscription) {
  const item = "test.subscribed";
  const made = { ...subscription, toJSON: () => subscription, unsubscribe: async () => localStorage.removeItem(item) };
  PushManager.prototype.getSubscription = async () => (localStorage.getItem(item) ? made : null);
  PushManager.prototype.subscribe = async () => {
    localStorage.setItem(item, "yes");
    return made;
  };
}

export async function startPushService(world) {
  const devices = new Map();
  const server = createServer(async (request, response) => {
    devices.get(request.url)(request.headers, await buffer(request), response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  world.onClose(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;

  /** `answer` gets the response and the request's number from 0. `next` waits for a message that has not been taken. */
  function device(answer = (response) => response.writeHead(201).end()) {
    const [key, secret, path] = [createECDH("prime256v1"), randomBytes(16), `/${devices.size}`];
    const keys = { p256dh: key.generateKeys("base64url"), auth: secret.toString("base64url") };
    const received = [];
    let taken = 0;
    devices.set(path, (headers, body, response) => {
      const message = JSON.parse(decrypt(body, key, secret));
      received.push({ message, topic: headers.topic, sender: senderOf(headers.authorization, origin) });
      answer(response, received.length - 1);
    });
    const next = async () => {
      await until(() => received.length > taken, "a push");
      return received[taken++];
    };
    return { subscription: { endpoint: origin + path, keys }, received, next };
  }
  return { device };
}

/** RFC 8291, section 3.4. */
function decrypt(body, key, secret) {
  const derive = (material, salt, info, length) => Buffer.from(hkdfSync("sha256", material, salt, info, length));
  const [salt, sender] = [body.subarray(0, 16), body.subarray(21, 86)];
  const info = Buffer.concat([Buffer.from("WebPush: info\0"), key.getPublicKey(), sender]);
  const material = derive(key.computeSecret(sender), secret, info, 32);
  const cipher = createDecipheriv(
    "aes-128-gcm",
    derive(material, salt, "Content-Encoding: aes128gcm\0", 16),
    derive(material, salt, "Content-Encoding: nonce\0", 12),
  ).setAuthTag(body.subarray(-16));
  const padded = Buffer.concat([cipher.update(body.subarray(86, -16)), cipher.final()]);
  return padded.subarray(0, padded.lastIndexOf(2)).toString();
}

/** The VAPID key of RFC 8292, if it has signed a token for this service. */
function senderOf(authorization, origin) {
  const [, head, claims, signature, publicKey] = /^vapid t=(.*)\.(.*)\.(.*), k=(.*)$/.exec(authorization);
  const point = Buffer.from(publicKey, "base64url");
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const signed = Buffer.from(`${head}.${claims}`);
  const isSigned = verify("sha256", signed, { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64url"));
  return isSigned && JSON.parse(Buffer.from(claims, "base64url")).aud === origin ? publicKey : undefined;
}
