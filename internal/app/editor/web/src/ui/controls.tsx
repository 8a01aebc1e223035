import { ChevronRight, type IconNode, Search, X } from "lucide";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { reconnections } from "../state/connection";
import { closeDialog, complain, messageOf } from "../state/ui";
import { Icon } from "./icon";

interface ButtonProps {
  icon?: IconNode;
  /** Names a button that shows no text, or says more about one that does. */
  title?: string;
  look?: "primary" | "quiet" | "danger" | "link";
  pressed?: boolean;
  disabled?: boolean;
  /** Without it, the button submits its form. */
  onClick?: () => unknown;
  children?: ComponentChildren;
}

export function Button({ icon, title, look, pressed, disabled, onClick, children }: ButtonProps) {
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={`button ${look ?? (children ? "" : "quiet")} ${children ? "" : "square"}`}
      title={title}
      aria-label={children ? undefined : title}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={() => Promise.resolve(onClick?.()).catch(complain)}
    >
      {icon && <Icon of={icon} />}
      {children}
    </button>
  );
}

export function Choice<T extends string | number>(props: {
  label: string;
  options: readonly T[];
  value: T;
  text?(option: T): string;
  onChange(option: NoInfer<T>): void;
}) {
  return (
    <fieldset class="choice" aria-label={props.label}>
      {props.options.map((option) => (
        <button key={option} type="button" aria-pressed={option === props.value} onClick={() => props.onChange(option)}>
          {props.text?.(option) ?? option}
        </button>
      ))}
    </fieldset>
  );
}

export function SearchBox({ label, value, onInput }: { label: string; value: string; onInput(text: string): void }) {
  return (
    <label class="search">
      <Icon of={Search} size={14} />
      <input type="search" placeholder={label} aria-label={label} value={value} onInput={(e) => onInput(e.currentTarget.value)} />
    </label>
  );
}

/** A section that folds away. What it holds isn't drawn until it is open. */
export function Fold(props: { title: string; note?: string | number; open?: boolean; children: ComponentChildren }) {
  const [chosen, choose] = useState<boolean>();
  const [wanted, want] = useState(false);
  // It opens by itself, but doesn't shut under someone's hands.
  if (props.open && !wanted) want(true);
  const open = chosen ?? (wanted || !!props.open);
  return (
    <section class="fold" aria-label={props.title}>
      <h3>
        <button type="button" aria-expanded={open} onClick={() => choose(!open)}>
          <Icon of={ChevronRight} size={14} />
          {props.title}
          {!!props.note && <span class="note">{props.note}</span>}
        </button>
      </h3>
      {open && <div class="stack">{props.children}</div>}
    </section>
  );
}

export function Empty({ icon, title, children }: { icon: IconNode; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon of={icon} size={30} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** A modal form. An error that submitting throws is shown in it. */
export function Dialog(props: {
  title: string;
  wide?: boolean;
  onClose?(): void;
  onSubmit?(): unknown;
  children: ComponentChildren;
}) {
  const element = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState("");
  const id = useId();
  useLayoutEffect(() => {
    const [modal, opener] = [element.current, document.activeElement];
    modal?.showModal();
    modal?.querySelector<HTMLElement>("input, textarea")?.focus();
    return () => {
      modal?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  const submit = async (event: Event) => {
    event.preventDefault();
    try {
      await props.onSubmit?.();
    } catch (thrown) {
      setError(messageOf(thrown));
    }
  };
  const close = props.onClose ?? closeDialog;
  return (
    <dialog ref={element} class={props.wide ? "wide" : ""} aria-labelledby={id} onCancel={close}>
      <form class="stack" onSubmit={submit}>
        <header class="row">
          <h2 id={id} class="grow">
            {props.title}
          </h2>
          <Button icon={X} title="Close" onClick={close} />
        </header>
        {props.children}
        {error && (
          <p class="finding" role="alert">
            {error}
          </p>
        )}
      </form>
    </dialog>
  );
}

export function Meter({ label, share, tone }: { label: string; share: number; tone?: string }) {
  return (
    <span class={`meter ${tone ?? ""}`} role="img" aria-label={label} title={label}>
      <span style={{ width: `${Math.max(0, Math.min(1, share)) * 100}%` }} />
    </span>
  );
}

/** Asks again whenever the key changes or the server is back, and keeps the last answer meanwhile. */
export function useAnswer<T>(key: unknown[], ask: () => Promise<T> | undefined, delay = 0): T | undefined {
  const [answer, setAnswer] = useState<T>();
  useEffect(() => {
    let current = true;
    const timer = setTimeout(async () => {
      try {
        const got = await ask();
        if (current) setAnswer(got);
      } catch (error) {
        if (current) complain(error);
      }
    }, delay);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [...key, reconnections.value]);
  return answer;
}

export function useSize<E extends Element>() {
  const ref = useRef<E>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measure = () => setSize({ width: ref.current?.clientWidth ?? 0, height: ref.current?.clientHeight ?? 0 });
    const observer = new ResizeObserver(measure);
    if (ref.current) observer.observe(ref.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return { ref, ...size };
}
