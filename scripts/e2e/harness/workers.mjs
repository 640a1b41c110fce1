import { alive, until } from "./wait.mjs";

/** Starts a worker, and waits until it has been put to sleep. So has every worker that was idle before it started. */
export async function outlastAnIdleWorker(easel) {
  const events = await easel.events();
  const { id: session } = await easel.post("/session");
  await easel.ask("hello", { session });
  const { info } = await events.next("session.updated", ({ info }) => info.id === session && info.holder);
  events.close();
  await until(async () => !alive(info.holder.pid) && (await easel.state(session)).slept, "an idle worker to sleep");
  await easel.api("DELETE", `/session/${session}`);
}
