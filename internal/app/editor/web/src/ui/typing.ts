// Leaving the page asks first while a field has typed text that it hasn't handed over.

/** An input that commits by itself keeps its own entry. A form's fields are in it until the form is submitted. */
export const uncommitted = new WeakSet<Element>();

const FORM_FIELDS = "form :is(input:not([type]), textarea)";

function noteTyping({ target }: Event) {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) || !target.matches(FORM_FIELDS)) return;
  if (target.value.trim()) uncommitted.add(target);
  else uncommitted.delete(target);
}

// This comes before a field's own listener, which has the last word.
addEventListener("input", noteTyping, { capture: true });

addEventListener("submit", ({ target }) => {
  if (target instanceof HTMLFormElement) for (const field of target.elements) uncommitted.delete(field);
});

addEventListener("beforeunload", (event) => {
  if ([...document.querySelectorAll("input, textarea")].some((field) => uncommitted.has(field))) event.preventDefault();
});
