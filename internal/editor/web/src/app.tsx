import {
  CircleAlert,
  CircleCheck,
  FolderOpen,
  Images,
  Keyboard,
  Library,
  Map as MapIcon,
  Moon,
  Play,
  Redo2,
  Save,
  SaveAll,
  Sun,
  TriangleAlert,
  Undo2,
  X,
} from "lucide";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { AssetsView } from "./assets/view";
import { browse, dropped, KeyDialog, save, saveAs } from "./file/dialogs";
import { fileName, origin, resume, unsaved } from "./file/file";
import { LevelView } from "./level/view";
import { LibraryView } from "./library/view";
import { play } from "./play/session";
import { PlayView } from "./play/view";
import { errors, findings, future, OWN_FILE, past, pending, redo, undo } from "./state/draft";
import { complain, dark, dialog, dismiss, messageOf, notice, switchTheme, view, views, wantedLine } from "./state/ui";
import { Button, Dialog, Empty } from "./ui/controls";
import { KnownNames } from "./ui/fields";
import { Icon } from "./ui/icon";
import { useKeys } from "./ui/keys";
import { count } from "./words";

const pages = {
  Assets: { icon: Images, Page: AssetsView },
  Level: { icon: MapIcon, Page: LevelView },
  Library: { icon: Library, Page: LibraryView },
  Play: { icon: Play, Page: PlayView },
};

const shortcuts = [
  ["1 2 3 4", "Assets, Level, Library, Play"],
  ["Ctrl+O, Ctrl+S", "Open, save"],
  ["Ctrl+Z, Ctrl+Y", "Undo, redo"],
  ["Ctrl+Enter", "Play"],
  ["V, R, D", "Select, draw a room, add a door"],
  ["Tab, Enter", "Go through the things on the map, and select one"],
  ["Enter", "Take the first thing that a search finds; again, place it in the middle"],
  ["Arrows", "Move the selection, finely with Shift; or pan"],
  ["+, -, F", "Zoom in, zoom out, show everything"],
  ["Shift+click, Shift+drag", "Select several"],
  ["Ctrl+D, Delete", "Duplicate, delete"],
  ["Space, .", "In play: run or pause, step"],
];

function showShortcuts() {
  dialog.value = (
    <Dialog title="Keys">
      <dl class="shortcuts">
        {shortcuts.map(([keys, meaning]) => (
          <div key={keys}>
            <dt>
              <kbd>{keys}</kbd>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}

function Health() {
  const [bad, all] = [errors.value.length, findings.value];
  const show = () => {
    const first = all.find((f) => f.file === OWN_FILE);
    wantedLine.value = first && { line: first.line };
    view.value = "Library";
  };
  return (
    <span class={`health ${bad ? "bad" : all.length ? "doubtful" : "good"}`}>
      <Button icon={bad ? CircleAlert : all.length ? TriangleAlert : CircleCheck} look="quiet" onClick={show}>
        {bad ? count(bad, "error") : all.length ? count(all.length, "warning") : "No problems"}
      </Button>
    </span>
  );
}

function Bar() {
  const go = (name: typeof view.value) => () => {
    view.value = name;
  };
  useKeys(
    {
      ...Object.fromEntries(views.map((name, i) => [i + 1, go(name)])),
      ...{
        "Ctrl+z": undo,
        "Ctrl+y": redo,
        "Ctrl+Shift+z": redo,
        "Ctrl+s": save,
        "Ctrl+o": browse,
        "Ctrl+enter": play,
        "?": showShortcuts,
      },
    },
    ["Ctrl+s", "Ctrl+o", "Ctrl+enter"],
  );
  return (
    <header class="bar">
      <div class="row tight">
        <span class="logo">kbd</span>
        <h1 title={origin.value.version ? "Stored on the server" : undefined}>{fileName.value}</h1>
        {unsaved.value && <span class="note">unsaved</span>}
        <Button icon={FolderOpen} look="quiet" title="Open, start afresh or import (Ctrl+O)" onClick={browse}>
          Open
        </Button>
        <Button icon={Save} look="quiet" title="Save (Ctrl+S)" onClick={save}>
          Save
        </Button>
        <Button icon={SaveAll} title="Save as…" onClick={saveAs} />
        <Button icon={Undo2} title="Undo (Ctrl+Z)" disabled={past.value.length === 0} onClick={undo} />
        <Button icon={Redo2} title="Redo (Ctrl+Y)" disabled={future.value.length === 0} onClick={redo} />
      </div>
      <nav aria-label="Views">
        {views.map((name) => (
          <button key={name} type="button" aria-current={view.value === name} onClick={name === "Play" ? play : go(name)}>
            <Icon of={pages[name].icon} />
            {name}
          </button>
        ))}
      </nav>
      <div class="row tight end">
        <Health />
        <Button icon={Keyboard} title="Keys (?)" onClick={showShortcuts} />
        <Button icon={dark.value ? Sun : Moon} title={dark.value ? "Light colours" : "Dark colours"} onClick={switchTheme} />
      </div>
    </header>
  );
}

function Page({ name }: { name: keyof typeof pages }) {
  const [error] = useErrorBoundary();
  const Shown = pages[name].Page;
  return error ? (
    <Empty icon={CircleAlert} title="This view has failed">
      <p>{messageOf(error)}. Your file is unharmed, and can be saved.</p>
    </Empty>
  ) : (
    <Shown />
  );
}

function Overlays() {
  return (
    <>
      {dialog.value}
      <KeyDialog />
      <output class="notices">
        {notice.value && (
          <div class={`row ${notice.value.bad ? "bad" : ""}`}>
            {notice.value.text}
            <Button icon={X} title="Dismiss" onClick={dismiss} />
          </div>
        )}
      </output>
    </>
  );
}

function Progress() {
  return <div class="progress" aria-busy={pending.value > 0} />;
}

export function App() {
  const [state, setState] = useState<"loading" | "ready" | Error>("loading");
  useEffect(() => {
    resume().then(() => setState("ready"), setState);
    addEventListener("dragover", (e) => e.dataTransfer?.types.includes("Files") && e.preventDefault());
    addEventListener("drop", (e) => {
      if (!e.dataTransfer?.types.includes("Files")) return;
      e.preventDefault();
      dropped(e.dataTransfer).catch(complain);
    });
  }, []);
  return (
    <>
      {state === "ready" && (
        <>
          <Bar />
          <Progress />
          <main aria-label={view.value}>
            <Page key={view.value} name={view.value} />
          </main>
          <KnownNames />
        </>
      )}
      {state instanceof Error && (
        <Empty icon={CircleAlert} title="The editor can't start">
          <p>{state.message}</p>
        </Empty>
      )}
      <Overlays />
    </>
  );
}
