// Puts words to what happens. kbd decides what everyone does, and this only chooses how it sounds.
import type { Condition } from "kbd";
import { nameOf, player } from "./level";
import type { Action, Event, Goal } from "./names";

const onGoal: Partial<Record<Goal | Condition, string>> = {
  serve: "Coming right up!",
  serve_drinks: "Something to drink?",
  report_theft: "Guard! A thief!",
  report_assault: "Help! Guard!",
  arrest_thief: "Stop, thief!",
  subdue: "Drop it!",
  flee: "Run!",
};

const onAction: Partial<Record<Action, string>> = {
  greet: "Welcome, traveller! Take a seat.",
  serve: "Here you are.",
  arrest: "Don't let me catch you again.",
  talk: "Any news from the road?",
  joke: "So a goblin walks into a tavern…",
  sing: "♪ Fill up the cup ♪",
  fight: "Take that!",
};

const verbs: Partial<Record<Action, string>> = {
  sit: "sit on",
  talk: "talk to",
  steal: "steal from",
  joke: "joke with",
  sing: "sing to",
  dance: "dance for",
  give: "give to",
};

export const verbOf = (action: Action) => verbs[action] ?? nameOf(action);

/** Gives who says what about an event, if it concerns the player. */
export function speechOf(event: Event): [speaker: string, words: string | undefined] | undefined {
  switch (event.type) {
    case "planned":
      return Object.values(event.for ?? {}).includes(player) ? [event.actor, onGoal[event.goal]] : undefined;
    case "started":
      return event.actor === player || event.target === player ? [event.actor, onAction[event.action]] : undefined;
    case "noticed":
      return event.id === player && event.name !== "noise"
        ? [event.actor, event.name === "theft" ? "Hey!" : "Stop that!"]
        : undefined;
    case "related":
      if (event.to !== player || event.relation !== "liking" || (event.value ?? 0) <= (event.old ?? 0)) return undefined;
      return [event.id, (event.value ?? 0) >= 15 ? "Good to know you, friend!" : undefined];
  }
}

/** Gives a line for the log, if an event concerns the player. */
export function lineOf(event: Event): string | undefined {
  switch (event.type) {
    case "performed":
      if (event.actor !== player && event.target !== player) return undefined;
      if (event.action === "sit") return "You sit down. The staff will come to you in turn.";
      return `${nameOf(event.actor)}: ${verbOf(event.action)} ${nameOf(event.target ?? "")}`;
    case "failed":
      if (event.actor !== player || event.action === "go" || event.action === "open") return undefined;
      return `You couldn't ${verbOf(event.action)} ${nameOf(event.target ?? "")}: ${nameOf(event.message)}.`;
    case "noticed":
      return event.id === player && event.name !== "noise" ? `${nameOf(event.actor)} knows of your ${event.name}.` : undefined;
    case "objective_met":
      return `Done: ${event.message}`;
    case "scenario_ended":
      return `You have ${event.name}! Stay as long as you like.`;
  }
}
