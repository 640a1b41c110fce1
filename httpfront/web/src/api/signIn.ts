/**
 * Decides when the browser's key may be sent. Another program can take the port while Easel is down, so the host must
 * first prove that it knows the key: on load, and after every break in the connection. See docs/reference/security.md.
 */

// crypto.subtle does not exist on an allowed origin with plain HTTP.
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { create } from "zustand";
import { ApiError, fetchOrThrow, isUnauthorized } from "./fetch";
import { forgetToken, isPhoneCode, storedKey, storedToken, storeKey } from "./secret";
import type { IssuedKey, Proof } from "./wire";

/** A proof outlasts one of the stream's heartbeats, but not a tab's or a machine's sleep. */
const proofLifetimeMs = 7500;
const signInTimeoutMs = 7500;

let proof: { key: string; expires: number } | undefined;
let signingIn: Promise<string> | undefined;

/** The token or code that the host has refused, until the browser is signed in. */
export const useRefusedToken = create<string | undefined>(() => undefined);

/** The key, once it is safe to send. It rejects with a 401 if the browser has none that this host knows. */
export async function provenKey(): Promise<string> {
  if (proof && Date.now() < proof.expires && proof.key === storedKey()?.key && !storedToken()) return proof.key;
  signingIn ??= signIn().finally(() => {
    signingIn = undefined;
  });
  return signingIn;
}

/** Call when the connection may have broken. */
export function discardProof(): void {
  proof = undefined;
}

/** Call when the event stream delivers, which shows that the host that gave the proof still holds its port. */
export function extendProof(): void {
  if (proof && Date.now() < proof.expires) proof.expires = Date.now() + proofLifetimeMs;
}

async function signIn(): Promise<string> {
  const token = storedToken();
  const key = (token && (await keyFor(token))) || (await proveStoredKey());
  forgetToken(token);
  useRefusedToken.setState(undefined);
  proof = { key, expires: Date.now() + proofLifetimeMs };
  return key;
}

async function keyFor(token: string): Promise<string | undefined> {
  // A terminal's link would replace a phone's key with one that ends with the host.
  const kept = storedKey()?.isPhone && !isPhoneCode(token) && (await proveStoredKey().catch(ignoreUnauthorized));
  const key = kept || (await trade(token).catch(ignoreUnauthorized));
  if (!key) useRefusedToken.setState(token);
  return key;
}

/** An outdated link does not lock a browser out whose key is still good. */
function ignoreUnauthorized(error: unknown): undefined {
  if (!isUnauthorized(error)) throw error;
}

async function trade(token: string): Promise<string> {
  const address = await challenge(token);
  const previous = storedKey();
  const response = await fetchOrThrow("/api/easel/key", {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify({
      replaces: previous && idOf(previous.key),
      installed: globalThis.matchMedia?.("(display-mode: standalone)").matches,
    }),
    signal: AbortSignal.timeout(signInTimeoutMs),
  });
  const { key }: IssuedKey = await response.json();
  storeKey({ key, address, isPhone: isPhoneCode(token) });
  return key;
}

async function proveStoredKey(): Promise<string> {
  const stored = storedKey();
  // With another address, the answer was fetched from the real host by a program that holds its old port.
  if (!stored || (await challenge(stored.key)) !== stored.address) throw notSignedIn();
  return stored.key;
}

/** Has the host prove that it knows a secret, and returns the address that it listens on. */
async function challenge(secret: string): Promise<string> {
  const nonce = bytesToHex(randomBytes(16));
  const response = await fetchOrThrow(`/api/easel/challenge?id=${idOf(secret)}&nonce=${nonce}`, {
    signal: AbortSignal.timeout(signInTimeoutMs),
  });
  const answer: Proof = await response.json();
  const expected = hmac(sha256, utf8ToBytes(digestOf(secret)), utf8ToBytes(`${answer.address}\n${nonce}`));
  if (answer.proof !== bytesToHex(expected)) throw notSignedIn();
  return answer.address;
}

const digestOf = (text: string) => bytesToHex(sha256(utf8ToBytes(text)));
const idOf = (secret: string) => digestOf(digestOf(secret)).slice(0, 32);
const notSignedIn = () => new ApiError(401, "This browser is not signed in to Easel at this address.");
