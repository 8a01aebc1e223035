// The copies of open files that the browser keeps. Each tab writes only under its own id, so tabs never overwrite each other.

import { createStore, promisifyRequest, set, values } from "idb-keyval";
import { forget, recall } from "../state/storage";
import type { Form } from "./disk";

/** Where a file came from. */
export interface Origin {
  name: string;
  form: Form;
  /** The text as it was opened or last saved. It is empty if that has since been deleted. */
  saved: string;
  /** The ETag of a file that is stored on the server. */
  version?: string;
  /** Set for a file from the disk: when it was last written. */
  modified?: number;
  /** Set for a file from the disk, in a browser that can write it back. */
  handle?: FileSystemFileHandle;
}

export interface Copy {
  id: string;
  origin: Origin;
  text: string;
  /** When it was last changed. */
  time: number;
  /** Why it was set aside. Without this, it is what a tab has open, or had when it was closed. */
  aside?: string;
}

/** Copies with no unsaved work only help a tab to resume, and the older ones are dropped. */
const MAX_SAVED_COPIES = 20;
const ROLL_CALL_TIME = 200;

const store = createStore("kbd", "copies");
export const newID = () => [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");
/** New on every load of the page, since a duplicated tab inherits the session's storage. */
export const tabID = newID();

export const hasWork = (copy: Copy) => !!copy.aside || copy.text !== copy.origin.saved;

/** The newest comes first. */
export const copies = async () => (await values<Copy>(store)).sort((a, b) => b.time - a.time);

export const keep = (copy: Copy) => set(copy.id, copy, store);

/** Takes the place of an earlier copy of the same text. */
export async function setAside(origin: Origin, text: string, why: string, id?: string) {
  const same = (await copies()).find((copy) => copy.aside && copy.text === text && copy.origin.name === origin.name);
  await keep({ id: id ?? same?.id ?? newID(), origin, text, time: Date.now(), aside: why });
}

type Message = { dropped: string } | { present: string } | "roll call";
const channel = new BroadcastChannel("kbd.copies");
const send = (message: Message) => channel.postMessage(message);
const listen = (hear: (message: Message) => void, signal?: AbortSignal) =>
  channel.addEventListener("message", (event) => hear(event.data), { signal });

listen((message) => message === "roll call" && send({ present: tabID }));

/** The ids of the other tabs that are open. One that the browser has frozen is missed, so nothing is deleted on this evidence. */
export async function openTabs(): Promise<Set<string>> {
  const ids = new Set<string>();
  listen(
    (message) => message !== "roll call" && "present" in message && ids.add(message.present),
    AbortSignal.timeout(ROLL_CALL_TIME),
  );
  send("roll call");
  await new Promise((resolve) => setTimeout(resolve, ROLL_CALL_TIME));
  return ids;
}

/** Deletes a copy, unless its tab has changed it since it was read. */
export async function drop({ id, text }: Pick<Copy, "id" | "text">) {
  await store("readwrite", (all) => {
    const found = all.get(id);
    found.onsuccess = () => found.result?.text === text && all.delete(id);
    return promisifyRequest(all.transaction);
  });
  send({ dropped: id });
}

/** Calls back when another tab has deleted this tab's copy, so that it can be kept again. */
export const onDropped = (keepAgain: () => void) =>
  listen((message) => message !== "roll call" && "dropped" in message && message.dropped === tabID && keepAgain());

/** Drops old copies that hold no work, and moves in the single copy that earlier releases kept in web storage. */
export async function tidy() {
  const old = recall<Pick<Copy, "origin" | "text"> | undefined>(localStorage, "file", undefined);
  if (old) await keep({ ...old, id: newID(), time: Date.now() });
  forget(localStorage, "file");
  const spare = (await copies()).filter((copy) => !hasWork(copy)).slice(MAX_SAVED_COPIES);
  await Promise.all(spare.map(drop));
}
