// What the browser keeps: settings in its web storage, and the designer's work in IndexedDB, which has far more room.

import { batch, computed, signal } from "@preact/signals";
import { get, update } from "idb-keyval";

export function recall<T>(storage: Storage, name: string, absent: T): T {
  try {
    return JSON.parse(storage.getItem(`kbd.${name}`) ?? "null") ?? absent;
  } catch {
    return absent;
  }
}

export const forget = (storage: Storage, name: string) => storage.removeItem(`kbd.${name}`);

/** If the browser has no room, an older value doesn't linger. */
export function remember(storage: Storage, name: string, value: unknown) {
  try {
    storage.setItem(`kbd.${name}`, JSON.stringify(value));
  } catch {
    forget(storage, name);
  }
}

/** A value that all tabs share. A change is a function, applied to the stored value, so no tab undoes another's changes. */
export function shared<T>(key: string, initial: T) {
  const stored = signal(initial);
  /** This tab's changes that aren't stored yet. */
  const changes = signal<((old: T) => T)[]>([]);
  const failed = signal(false);
  const channel = new BroadcastChannel(`kbd.${key}`);
  const apply = (all: typeof changes.value, old: T) => all.reduce((value, change) => change(value), old);

  const sync = async () => {
    const sent = changes.peek();
    let next = initial;
    if (sent.length === 0) next = (await get<T>(key)) ?? initial;
    else {
      await update<T>(key, (old) => {
        next = apply(sent, old ?? initial);
        return next;
      });
      channel.postMessage(null);
    }
    batch(() => {
      stored.value = next;
      changes.value = changes.peek().slice(sent.length);
    });
  };
  let queue = Promise.resolve(true);
  const enqueueSync = () => {
    queue = queue.then(async () => {
      failed.value = await sync().then(
        () => false,
        () => changes.peek().length > 0,
      );
      return !failed.peek();
    });
    return queue;
  };
  channel.onmessage = enqueueSync;

  return {
    loaded: enqueueSync(),
    current: computed(() => apply(changes.value, stored.value)),
    unstored: computed(() => changes.value.length > 0),
    /** Set while the browser refuses to store the changes. They stay in force in this tab, and are tried again with the next. */
    failed,
    /** Reports whether the change was stored. */
    change(how: (old: T) => T) {
      changes.value = [...changes.peek(), how];
      return enqueueSync();
    },
  };
}
