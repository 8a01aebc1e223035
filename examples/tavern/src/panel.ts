// The panel beside the map. All text goes in as text.
import type { Scenario } from "kbd";

export function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no ${id}`);
  return found;
}

function make(tag: string, text: string, className = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

export function log(line: string): void {
  const lines = element("log");
  lines.append(make("div", line));
  if (lines.childElementCount > 200) lines.firstElementChild?.remove();
  lines.scrollTop = lines.scrollHeight;
}

export function showObjectives({ objectives }: Scenario): void {
  element("objectives").replaceChildren(...objectives.map(({ text, name, status }) => make("li", text ?? name, status)));
}

/** Keeps the buttons that stay, so that none goes from under a click. */
export function showActions(title: string, actions: Map<string, () => void>): void {
  element("chosen").textContent = title;
  const [list, shown] = [element("actions"), new Map<string, HTMLElement>()];
  for (const button of list.querySelectorAll("button")) {
    if (actions.has(button.textContent)) shown.set(button.textContent, button);
    else button.remove();
  }
  for (const [label, act] of actions) (shown.get(label) ?? list.appendChild(make("button", label))).onclick = act;
}
