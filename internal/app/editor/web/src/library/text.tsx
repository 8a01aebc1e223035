import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, EditorState, type Text } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Finding } from "../types";

const fromOutside = Annotation.define<boolean>();
const marked = new Compartment();

const colours = HighlightStyle.define([
  { tag: tags.propertyName, class: "yaml-key" },
  { tag: tags.comment, class: "yaml-comment" },
  { tag: tags.string, class: "yaml-string" },
  { tag: tags.punctuation, class: "yaml-mark" },
]);

const lineOf = (doc: Text, n: number) => doc.line(Math.max(1, Math.min(doc.lines, n)));

function diagnostic(doc: Text, f: Finding): Diagnostic {
  const line = lineOf(doc, f.line);
  const column = [...line.text].slice(0, Math.max(0, f.column - 1)).join("").length;
  const word = /^[^\s,:\]}]*/.exec(line.text.slice(column))?.[0] ?? "";
  const from = line.from + column;
  return { from, to: from + word.length, severity: f.warning ? "warning" : "error", message: f.message };
}

/** Marks a line and those that are indented under it. */
function block(doc: Text, first: number) {
  const indent = (n: number) => doc.line(n).text.search(/\S/);
  const lines = [];
  for (let n = first; n <= doc.lines && (n === first || indent(n) > indent(first)); n++) {
    lines.push(Decoration.line({ class: "yaml-subject" }).range(doc.line(n).from));
  }
  return Decoration.set(lines);
}

interface Props {
  text: string;
  /** Without it, the text is read only. */
  onType?(text: string): void;
  onUndo?(redo: boolean): void;
  /** Absent while they are about other text. */
  findings?: Finding[];
  /** The first line of the entry that the form shows, and a name for that entry. */
  subject?: { name: string; line: number };
  goTo?: { line: number };
  onArrive?(): void;
}

export function TextEditor(props: Props) {
  const { text, findings, subject, goTo } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const travel = (redo: boolean) => () => {
      latest.current.onUndo?.(redo);
      return true;
    };
    const view = new EditorView({
      parent: parent.current ?? undefined,
      doc: latest.current.text,
      extensions: [
        lineNumbers(),
        lintGutter(),
        yaml(),
        syntaxHighlighting(colours),
        marked.of([]),
        keymap.of([
          { key: "Mod-z", run: travel(false), shift: travel(true) },
          { key: "Mod-y", run: travel(true) },
          indentWithTab,
          ...defaultKeymap,
        ]),
        EditorState.readOnly.of(!latest.current.onType),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "YAML" }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged && !update.transactions.some((t) => t.annotation(fromOutside))) {
            latest.current.onType?.(update.state.doc.toString());
          }
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const old = editor.current?.state.doc.toString() ?? text;
    if (old === text) return;
    // Only what differs is replaced, so that the cursor and the scroll stay.
    const shortest = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shortest && old[head] === text[head]) head++;
    while (head + tail < shortest && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
    editor.current?.dispatch({ changes, annotations: fromOutside.of(true) });
  }, [text]);

  useEffect(() => {
    const view = editor.current;
    if (!view || !findings) return;
    const { doc } = view.state;
    const effects = marked.reconfigure(
      subject ? EditorView.decorations.compute(["doc"], (state) => block(state.doc, subject.line)) : [],
    );
    view.dispatch(
      setDiagnostics(
        view.state,
        findings.map((f) => diagnostic(doc, f)),
      ),
      { effects },
    );
  }, [findings, subject]);

  useEffect(() => {
    const [view, line] = [editor.current, latest.current.subject?.line];
    if (!view || !line || !subject?.name || view.hasFocus) return;
    view.dispatch({ effects: EditorView.scrollIntoView(lineOf(view.state.doc, line).from, { y: "start", yMargin: 120 }) });
  }, [subject?.name]);

  useEffect(() => {
    const view = editor.current;
    if (!view || !goTo) return;
    const { from, to } = lineOf(view.state.doc, goTo.line);
    view.dispatch({ selection: { anchor: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    view.focus();
    latest.current.onArrive?.();
  }, [goTo]);

  return <div ref={parent} class="text-editor" />;
}
