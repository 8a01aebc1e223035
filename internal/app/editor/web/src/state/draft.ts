// The world file that is being edited. Its text is the only truth: the server
// makes every edit in that text, and says what it then means.

import { batch, computed, effect, signal } from "@preact/signals";
import { editDraft } from "../api";
import type { Draft, Edit, Finding, Json, Outline, Path } from "../types";
import { reconnections } from "./connection";
import { asEntries, dig, namesOf, remove, set } from "./document";
import { complain, forgive } from "./ui";

/** What outlines and findings call the file itself, as against its includes. */
export const OWN_FILE = "draft";
const MAX_UNDONE = 200;
const TYPING_PAUSE = 1000;

const nothing: Outline = { up: "z", attributes: [], actions: [], goals: [], classes: [], instances: [] };

export const text = signal("");
/** The text that the findings are about. */
export const checkedText = signal<string | undefined>(undefined);
/** The last text that could be baked, which the outline is about. */
export const bakedText = signal<string | undefined>(undefined);
export const findings = signal<Finding[]>([]);
/** While the text can't be read, the document and the outline are the last that could. */
export const readable = signal(true);
export const outline = signal(nothing);
const doc = signal<Json>(null);
export const pending = signal(0);
/** How many edits are under way, and so not in the text yet. */
export const editing = signal(0);
/** Rises when the same text may bake differently, as after a change to the server's corrections. */
export const revision = signal(0);

/** Takes back, or repeats, what a step of the history did outside the text. */
export type Reversal = (back: boolean) => unknown;
type Step = { text: string; reversal?: Reversal };
export const past = signal<Step[]>([]);
export const future = signal<Step[]>([]);

export const errors = computed(() => findings.value.filter((f) => !f.warning));
export const classes = computed(() => new Map(outline.value.classes.map((c) => [c.name, c])));
export const attributes = computed(() => new Map(outline.value.attributes.map((a) => [a.name, a])));
export const instances = computed(() => new Map(outline.value.instances.map((i) => [i.id, i])));

export const read = (...path: Path) => dig(doc.value, ...path);

export const findingsUnder = (path: Path) => findings.value.filter((f) => path.every((step, i) => f.path[i] === String(step)));

function accept(draft: Draft) {
  batch(() => {
    text.value = checkedText.value = draft.text;
    findings.value = draft.problems;
    readable.value = draft.document !== undefined;
    doc.value = draft.document ?? doc.value;
    outline.value = draft.outline ?? outline.value;
    if (draft.outline) bakedText.value = draft.outline === nothing ? undefined : draft.text;
  });
}

let queue: Promise<unknown> = Promise.resolve();

/** Runs work after all that came before it, and reports whether it succeeded. */
function enqueue(work: () => Promise<void> | void): Promise<boolean> {
  pending.value++;
  const result = queue
    .then(work)
    .then(
      () => true,
      (error) => {
        complain(error);
        return false;
      },
    )
    .finally(() => pending.value--);
  queue = result;
  return result;
}

let checkedRevision = 0;
let lastTyped = 0;

async function check() {
  while (checkedText.value !== text.value || checkedRevision !== revision.value) {
    const asked = revision.value;
    const draft = await editDraft(text.value);
    if (draft.text !== text.value.toWellFormed()) continue;
    checkedRevision = asked;
    accept(draft);
  }
}

/** Resolves once every edit so far has been made and checked. */
export const settled = () => enqueue(check);

/** Has the text checked again, though it hasn't changed. */
export function invalidate() {
  revision.value++;
  settled();
}

// What was typed while the server was away is checked when it is back, and it may have come back with other corrections.
effect(() => {
  if (reconnections.value > 0 && checkedText.peek() !== undefined) queueMicrotask(invalidate);
});

function record(before: string, reversal?: Reversal) {
  forgive();
  lastTyped = 0;
  past.value = [...past.value.slice(-MAX_UNDONE), { text: before, reversal }];
  future.value = [];
}

/** The server numbers the edit that it refuses, which means nothing to whoever clicked. */
function explain(error: Error): never {
  throw new Error(error.message.replace(/^edit \d+, at /, "Can't change "));
}

type Stage = Edit | Edit[] | (() => Edit | Edit[] | Promise<Edit[]>);

/** Makes edits as one step of the history. A stage that is a function sees what the earlier ones did. */
export const edit = (...stages: Stage[]) => editWith(() => undefined, ...stages);

/** Like edit, for a step that may first do something outside the text, and then returns how to reverse that. */
export function editWith(first: () => Promise<Reversal | undefined> | undefined, ...stages: Stage[]): Promise<boolean> {
  editing.value++;
  return enqueue(async () => {
    const reversal = await first();
    if (reversal) record(text.value, reversal);
    let recorded = !!reversal;
    for (const stage of stages) {
      // If someone types meanwhile, the edits are made again in what they typed.
      for (let done = false; !done; ) {
        await check();
        const edits = [typeof stage === "function" ? await stage() : stage].flat();
        if (edits.length === 0) break;
        if (!readable.value) throw new Error("The file's text has a mistake that has to be mended, or undone, first.");
        const before = text.value;
        const draft = await editDraft(before, edits).catch(explain);
        done = text.value === before;
        if (done && draft.text !== before) {
          if (!recorded) record(before);
          recorded = true;
          accept(draft);
        }
      }
    }
  }).finally(() => editing.value--);
}

/** Deletes an entry, and with it the list or mapping if that leaves it empty. */
export function prune(path: Path): Edit[] {
  const [parent, name] = [path.slice(0, -1), String(path.at(-1))];
  const all = read(...parent);
  const key = Array.isArray(all) && typeof path.at(-1) === "string" ? namesOf(all).indexOf(name) : name;
  if (dig(all, key) === undefined) return [];
  return [remove(namesOf(all).length === 1 ? parent : [...parent, key])];
}

/** Sets an entry of a mapping that may be written as a list of names, each of which then gets its implied value. */
export function setEntry(path: Path, name: string, value: Json, implied: (name: string) => Json): Edit[] {
  const old = read(...path);
  const spelled = Array.isArray(old) ? [set(path, Object.fromEntries(asEntries(old).map(([n]) => [n, implied(n)])))] : [];
  return [...spelled, set([...path, name], value)];
}

let checkTimer: ReturnType<typeof setTimeout> | undefined;

export function typed(next: string) {
  if (Date.now() - lastTyped > TYPING_PAUSE) record(text.value);
  lastTyped = Date.now();
  text.value = next;
  clearTimeout(checkTimer);
  checkTimer = setTimeout(settled, 150);
}

function travel(from: typeof past, to: typeof past) {
  return enqueue(async () => {
    const next = from.value.at(-1);
    if (!next) return;
    await next.reversal?.(from === past);
    lastTyped = 0;
    batch(() => {
      from.value = from.value.filter((step) => step !== next);
      to.value = [...to.value, { ...next, text: text.value }];
      text.value = next.text;
    });
    return check();
  });
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

/** Starts on other text. With `undoable`, the history goes on. `alongside` is called just as the text changes. */
export function load(next: string, undoable = false, alongside?: () => Reversal | undefined) {
  return enqueue(async () => {
    const draft = await editDraft(next);
    batch(() => {
      record(text.value, alongside?.());
      if (!undoable) past.value = [];
      accept({ outline: nothing, ...draft });
      doc.value = draft.document ?? null;
    });
  });
}
