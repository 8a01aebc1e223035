// The page's link to the server: its access key, and whether the server answers.

import { signal } from "@preact/signals";
import { recall, remember } from "./storage";
import { retract } from "./ui";

/** The server's refusal, with its lasting code. */
export class Refusal extends Error {
  code: string;
  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export const refusedAs = (error: unknown, code: string) => error instanceof Refusal && error.code === code;

/** What the key allows. It is "none" once the designer has declined to give a key that the server asked for. */
export const access = signal<"full" | "read" | "none">("full");

/** Rises when calls that failed may now succeed, because the server is back or there is a new key. */
export const reconnections = signal(0);

/** Set while the designer is being asked for a key. To decline, give none. */
export const keyRequest = signal<{ refused: boolean; give(key?: string): void } | undefined>(undefined);

const NO_ANSWER = "The server doesn't answer. Is kbd serve still running?";
const NO_KEY = "This server needs a key.";
const RETRY_PAUSE = 1500;

let key = recall(sessionStorage, "key", "");
const authorization = (): Record<string, string> => (key ? { Authorization: `Bearer ${key}` } : {});

/** Finds out whether the key is read-only. The server checks the key first, and then refuses this empty correction. */
async function checkAccess() {
  const tried = key;
  const response = await fetch("/v1/corrections", { method: "POST", headers: authorization(), body: "{}" }).catch(() => {});
  if (tried === key && response?.status === 403) access.value = "read";
}

function changeKey(next: string) {
  key = next;
  remember(sessionStorage, "key", key);
  access.value = "full";
  retract(NO_KEY);
  reconnections.value++;
  checkAccess();
}

/** Takes the key from /#key=KEY. Unlike in a query, a + there stands for itself. */
function takeKeyFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("key");
  if (given === null) return;
  history.replaceState(null, "", location.pathname);
  // No key has other characters, and a header can't hold them.
  (keyRequest.peek()?.give ?? changeKey)(given.replace(/[^!-~]/g, ""));
}

let asking: Promise<void> | undefined;

/** Resolves when the designer has given a key, or declined. */
export function askForKey(refused = false): Promise<void> {
  asking ??= new Promise((resolve) => {
    const give = (given?: string) => {
      keyRequest.value = asking = undefined;
      if (given !== undefined) changeKey(given);
      resolve();
    };
    keyRequest.value = { refused, give };
  });
  return asking;
}

if (key) checkAccess();
takeKeyFromAddress();
addEventListener("hashchange", takeKeyFromAddress);

let waiting: Promise<void> | undefined;

/** Resolves when a server that has stopped answering answers again. */
export function serverReturn(): Promise<void> {
  const poll = async () => {
    do await new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE));
    while (!(await fetch("/healthz", { cache: "no-store" }).catch(() => {}))?.ok);
    waiting = undefined;
    retract(NO_ANSWER);
    reconnections.value++;
    if (key) checkAccess();
  };
  waiting ??= poll();
  return waiting;
}

interface Problem {
  code?: string;
  detail?: string;
  errors?: { location?: string; message: string }[];
}

async function refusalOf(response: Response): Promise<Refusal> {
  const problem: Problem = await response.json().catch(() => ({}));
  // kbd gives every refusal a code. These statuses without one come from a proxy that can't reach it.
  if (!problem.code && [502, 503, 504].includes(response.status)) return unreachable();
  const faults = (problem.errors ?? []).slice(0, 5).map((e) => (e.location ? `${e.location}: ${e.message}` : e.message));
  return new Refusal(problem.code ?? "", [problem.detail ?? response.statusText, ...faults].join("\n"));
}

function unreachable(): Refusal {
  serverReturn();
  return new Refusal("unreachable", NO_ANSWER);
}

export async function request(method: string, path: string, init: RequestInit = {}): Promise<Response> {
  for (;;) {
    const sent = key;
    const headers = { ...init.headers, ...authorization() };
    const response = await fetch(path, { ...init, method, headers, cache: "no-store" }).catch(() => {
      throw unreachable();
    });
    retract(NO_ANSWER);
    if (response.ok) return response;
    if (response.status !== 401) throw await refusalOf(response);
    if (sent !== key) continue;
    const before = reconnections.peek();
    if (access.peek() !== "none") await askForKey(key !== "");
    if (reconnections.peek() === before) {
      access.value = "none";
      throw new Refusal("unauthorized", NO_KEY);
    }
  }
}
