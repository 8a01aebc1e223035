import type { Cast, Happening, WorldEvent } from "../types";
import { spaced, stepText } from "../words";

export const castText = (cast: Cast = {}) => Object.values(cast).join(", ");

const happening = (h: Partial<Happening>) => `${spaced(h.name ?? "")} (${castText(h.for)})`;

/** Whom an event is about, what it says of them, and its colour. Minor ones show only on request. */
export interface Telling {
  who: string;
  text: string;
  tone: "plan" | "act" | "good" | "bad" | "world" | "minor";
}

/** The ids of all who take part in an event. */
export function partiesOf(e: WorldEvent): string[] {
  const casts = [e, e.original, ...(e.rewrite ?? [])].flatMap((h) => Object.values(h?.for ?? {}));
  const steps = [e, ...(e.steps ?? [])].flatMap((step) => [step.target, step.with]);
  return [e.actor, e.id, e.from, e.to, ...casts, ...steps].flatMap((id) => id ?? []);
}

/**
 * Makes a test for the events that fit every word of a search. A word that is an id keeps
 * the events of just that instance, so that farmer_1 is not farmer_12. Any other may occur anywhere.
 */
export function eventFilter(search: string, ids: string[]): (e: Telling & { parties: string[] }) => boolean {
  const known = new Set(ids.map((id) => id.toLowerCase()));
  const whole = search.trim().toLowerCase();
  const words = known.has(whole) ? [whole] : whole.split(/\s+/);
  return (e) =>
    words.every((word) =>
      known.has(word)
        ? e.parties.some((id) => id.toLowerCase() === word)
        : spaced(`${e.who} ${e.text}`.toLowerCase()).includes(spaced(word)),
    );
}

export function telling(e: WorldEvent): Telling {
  const goal = `${spaced(e.goal ?? "")}${castText(e.for) && ` (${castText(e.for)})`}`;
  const amount = e.unit ? `${e.quantity} ${e.unit} ` : (e.quantity ?? 1) > 1 ? `× ${e.quantity} ` : "";
  const phrase = (word: string, id?: string) => (id ? ` ${word} ${id}` : "");
  const named = `${spaced(e.name ?? "")}${e.message ? `: ${e.message}` : ""}${e.points ? ` (${e.points} points)` : ""}`;
  const forms: Record<string, [Telling["tone"], string]> = {
    planned: ["plan", `plans for ${goal}: ${e.steps?.map(stepText).join(", ")}`],
    goal_met: ["good", `has met the goal ${goal}`],
    goal_blocked: ["bad", `has no plan for ${goal}: ${e.message}`],
    goal_interrupted: ["plan", `puts ${goal} aside: ${e.message}`],
    goal_abandoned: ["bad", `gives up on ${goal}: ${e.message}`],
    walking: ["minor", `walks to ${e.target}`],
    started: ["minor", `starts to ${stepText(e)}`],
    performed: ["act", `does: ${stepText(e)}`],
    failed: ["bad", `fails to ${stepText(e)}: ${e.message}`],
    stopped: ["minor", `stops: ${stepText(e)}`],
    created: ["world", `${amount}appears${phrase("in", e.to)}`],
    removed: ["world", `${amount}is gone`],
    moved: ["minor", `${amount}moves${phrase("from", e.from)}${phrase("to", e.to)}`],
    transformed: ["world", `becomes a ${e.class}`],
    changed: ["minor", `${e.attribute} goes from ${e.old ?? 0} to ${e.value ?? 0}`],
    related: ["world", `${e.relation} ${e.to}`],
    unrelated: ["world", `no longer ${e.relation} ${e.to}`],
    entered: ["world", `enters ${e.target}`],
    left: ["world", `leaves ${e.target}`],
    cue_started: ["minor", `starts: ${e.service}`],
    cue_stopped: ["minor", `stops: ${e.service}`],
    process_started: ["world", `${happening(e)} starts`],
    process_stopped: ["world", `${happening(e)} stops`],
    landmark_reached: ["world", `reaches the landmark ${e.name}`],
    landmark_left: ["minor", `leaves the landmark ${e.name}`],
    context_event: ["act", `${happening(e)} happens`],
    rewritten: ["plan", `${e.name} rewrites ${happening(e.original ?? {})} as ${e.rewrite?.map(happening).join(" and ")}`],
    context_entered: [e.message ? "world" : "minor", `The scenario enters ${named}`],
    context_left: ["minor", `The scenario leaves ${named}`],
    triggered: ["world", `Trigger, ${named}`],
    scored: [(e.points ?? 0) < 0 ? "bad" : "good", `Score, ${named}`],
    objective_met: ["good", `Objective met, ${named}`],
    objective_failed: ["bad", `Objective failed, ${named}`],
    camera_cut: ["minor", `The camera cuts to ${named}`],
    scenario_ended: [e.name === "won" ? "good" : "bad", `The scenario is ${e.name}`],
    error: ["bad", `has a faulty rule: ${e.message}`],
  };
  const [tone, text] = forms[e.type] ?? [e.name ? "world" : "minor", `${spaced(e.type)} ${named}`];
  return { who: e.actor ?? e.id ?? e.class ?? "", text, tone };
}
