// Keeping this tab's file in the browser, and going on with a kept one.

import { effect, signal } from "@preact/signals";
import { editing, text } from "../state/draft";
import { recall, remember } from "../state/storage";
import { complain, tell, welcome } from "../state/ui";
import { catchUp, fileName, open, openExample, origin, unsaved } from "./file";
import { type Copy, copies, drop, hasWork, keep, onDropped, openTabs, tabID, tidy } from "./kept";

/** Set while the browser refuses to keep this tab's file. */
export const unkept = signal(false);

let changed = 0;

/** Reports whether the browser's lasting copy was written. The session's copy is there for a reload that outruns it. */
async function keepOwn(): Promise<boolean> {
  const copy: Copy = { id: tabID, origin: origin.peek(), text: text.peek(), time: changed };
  remember(sessionStorage, "file", { ...copy, origin: { ...copy.origin, handle: undefined } });
  try {
    await keep(copy);
    unkept.value = false;
  } catch {
    unkept.value = true;
  }
  return !unkept.peek();
}

/** Opens a kept copy, which then becomes this tab's. */
export async function recover(copy: Copy): Promise<boolean> {
  if (!(await open(copy.origin, copy.text))) return false;
  if (await keepOwn()) await drop(copy);
  return true;
}

/** Opens what this tab had before a reload, or else the browser's newest file. Reports whether there was one. */
async function reopen(): Promise<boolean> {
  await tidy().catch(() => {});
  const all = await copies().catch(() => []);
  const session = recall<Copy | undefined>(sessionStorage, "file", undefined);
  const lasting = all.find((copy) => copy.id === (session?.id ?? recall(sessionStorage, "tab", "")));
  const own = session
    ? { ...session, id: session.id ?? tabID, origin: { ...session.origin, handle: lasting?.origin.handle } }
    : lasting;
  const last = own ?? all.find((copy) => !copy.aside);
  if (!last) return false;
  changed = last.time ?? Date.now();
  // Work that is open in another tab stays there, and this one starts from the saved file.
  const elsewhere = !own && hasWork(last) && last.origin.saved && (await openTabs()).has(last.id);
  if (elsewhere) changed--;
  if (!(await open(last.origin, elsewhere ? last.origin.saved : last.text)))
    throw new Error(`${last.origin.name} can't be loaded.`);
  if (elsewhere) tell(`Another tab has unsaved changes to ${last.origin.name}. This is the saved file.`);
  else if ((await keepOwn()) && last.id !== tabID) await drop(lasting ?? last);
  await catchUp(false).catch(complain);
  return true;
}

async function mentionLeftWork() {
  const [tabs, all] = await Promise.all([openTabs(), copies()]);
  const left = all.filter((copy) => !copy.aside && hasWork(copy) && copy.id !== tabID && !tabs.has(copy.id));
  if (left[0]) tell(`A closed tab left unsaved changes to ${left[0].origin.name}. They are under Open.`);
}

/** Opens a file to start with, at first a working example, and keeps every change from then on. */
export async function resume() {
  if (!(await reopen())) {
    if (!(await openExample("restaurant.yaml"))) throw new Error("The example can't be loaded.");
    welcome.value = true;
  }
  remember(sessionStorage, "tab", tabID);
  let first = true;
  effect(() => {
    document.title = `${text.value !== origin.value.saved ? "• " : ""}${fileName.value} – kbd`;
    if (!first) changed = Date.now();
    first = false;
    keepOwn();
  });
  onDropped(keepOwn);
  mentionLeftWork().catch(() => {});
  addEventListener("focus", () => catchUp(true).catch(() => {}));
  // The kept copy isn't enough to leave without asking: a private window, for one, forgets it.
  addEventListener("beforeunload", (event) => (unsaved.value || editing.value) && event.preventDefault());
}
