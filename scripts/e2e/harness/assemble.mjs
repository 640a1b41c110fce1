import assert from "node:assert/strict";

const number = (eventId) => Number(eventId.split("-")[1]);

/**
 * A transcript as a client assembles it: a fetched one, if any, and the events after it. It is strict, so an event
 * that comes twice, out of order or before its parent is a failure.
 */
export class Assembly {
  constructor(session, messages = [], eventId = "start-0") {
    Object.assign(this, { session, messages, fetchedAt: number(eventId), lastId: undefined });
  }

  static async fetch(client, session = client.sessionId) {
    const response = await client.fetch("GET", `/session/${session}/message`);
    return new Assembly(session, await response.json(), response.headers.get("x-event-id"));
  }

  apply({ id, type, properties }) {
    if (type.startsWith("server.")) return;
    if (this.lastId) assert.equal(number(id), number(this.lastId) + 1, "no event is lost or repeated");
    this.lastId = id;
    if (properties.sessionID !== this.session || number(id) <= this.fetchedAt) return;
    const { info, part, messageID, partID } = properties;
    const message = this.messages.find((each) => each.info.id === (messageID ?? info?.id));
    switch (type) {
      case "message.updated":
        if (message) message.info = info;
        else this.messages.push({ info, parts: [] });
        break;
      case "message.removed":
        this.messages.splice(this.messages.indexOf(message), 1);
        break;
      case "message.part.updated": {
        const at = message.parts.findIndex((each) => each.id === part.id);
        message.parts[at < 0 ? message.parts.length : at] = structuredClone(part);
        break;
      }
      case "message.part.removed":
        message.parts = message.parts.filter((each) => each.id !== partID);
        break;
      case "message.part.delta":
        message.parts.find((each) => each.id === partID)[properties.field] += properties.delta;
    }
  }
}

/** A seeded source of whole numbers below a bound. */
export function seeded(seed) {
  let state = seed;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}
