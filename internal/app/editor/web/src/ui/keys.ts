import { useEffect } from "preact/hooks";
import { complain } from "../state/ui";

/** Shortcuts such as "r" and "Ctrl+Shift+z", where Ctrl is also ⌘. Only those in `always` work while typing. */
export function useKeys(keys: Record<string, () => unknown>, always: string[] = []) {
  useEffect(() => {
    const listen = (e: KeyboardEvent) => {
      const command = e.ctrlKey || e.metaKey;
      const name = command ? `Ctrl+${e.shiftKey ? "Shift+" : ""}${e.key.toLowerCase()}` : e.key;
      const within = (selector: string) => e.target instanceof Element && e.target.closest(selector);
      const typing = within("input:not([type=checkbox]), textarea, [contenteditable]") || (!command && within("select"));
      const presses = name === " " && within("button, input");
      if (!Object.hasOwn(keys, name) || e.defaultPrevented || e.altKey || presses || within("dialog")) return;
      if (typing && !always.includes(name)) return;
      e.preventDefault();
      Promise.resolve(keys[name]?.()).catch(complain);
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  });
}
