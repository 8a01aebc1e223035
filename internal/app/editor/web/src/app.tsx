import {
  CircleAlert,
  CircleCheck,
  FolderOpen,
  Images,
  Keyboard,
  KeyRound,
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
import type { ComponentChildren } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { watchCorrections } from "./assets/corrections";
import { downloadList, listLoaded, listUnkept } from "./assets/list";
import { AssetsView } from "./assets/view";
import { browse, dropped, save, saveAs } from "./file/dialogs";
import { fileName, origin, unsaved, unverified } from "./file/file";
import { KeptWork } from "./file/recover";
import { resume, unkept } from "./file/resume";
import { kitLoaded } from "./kit/files";
import { LevelView } from "./level/view";
import { LibraryView } from "./library/view";
import { frame, play, restart } from "./play/session";
import { PlayView } from "./play/view";
import { access, reconnections } from "./state/connection";
import { errors, findings, future, OWN_FILE, past, pending, redo, undo } from "./state/draft";
import { complain, dark, dialog, dismiss, messageOf, notice, switchTheme, view, views, wantedLine } from "./state/ui";
import { KeyButton, KeyDialog } from "./ui/access";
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
  const run = access.value === "full" ? play : go("Play");
  useKeys(
    {
      ...Object.fromEntries(views.map((name, i) => [i + 1, go(name)])),
      ...{
        "Ctrl+z": undo,
        "Ctrl+y": redo,
        "Ctrl+Shift+z": redo,
        "Ctrl+s": save,
        "Ctrl+o": browse,
        "Ctrl+enter": run,
        "?": showShortcuts,
      },
    },
    ["Ctrl+s", "Ctrl+o", "Ctrl+enter"],
  );
  return (
    <header class="bar">
      <div class="row tight">
        <span class="logo">kbd</span>
        <h1 title={`${fileName.value}${origin.value.version ? ", stored on the server" : ""}`}>{fileName.value}</h1>
        {unsaved.value && <span class="note">unsaved</span>}
        {!unsaved.value && unverified.value === origin.value && (
          <span class="note" title="The browser's copy. The file on the disk may be newer: open it again to be sure.">
            copy
          </span>
        )}
        <Button icon={FolderOpen} look="quiet" title="Open, start afresh or import (Ctrl+O)" onClick={browse}>
          <span class="optional">Open</span>
        </Button>
        <Button icon={Save} look="quiet" title="Save (Ctrl+S)" onClick={save}>
          <span class="optional">Save</span>
        </Button>
        <Button icon={SaveAll} title="Save as…" onClick={saveAs} />
        <Button icon={Undo2} title="Undo (Ctrl+Z)" disabled={past.value.length === 0} onClick={undo} />
        <Button icon={Redo2} title="Redo (Ctrl+Y)" disabled={future.value.length === 0} onClick={redo} />
      </div>
      <nav aria-label="Views">
        {views.map((name) => (
          <button key={name} type="button" aria-current={view.value === name} onClick={name === "Play" ? run : go(name)}>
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

function Banner({ text, children }: { text: string; children: ComponentChildren }) {
  return (
    <div class="banner row" role="alert">
      <Icon of={TriangleAlert} />
      <p class="grow">{text}</p>
      {children}
    </div>
  );
}

const keyLimits = {
  read: "Your key is read-only. You can edit and download files, but not store them, play them or change the server's corrections.",
  none: "This server needs a key. Until you give one, you can only download your file.",
};

/** What stands in the way of keeping work, for as long as it does. */
function Banners() {
  return (
    <>
      {access.value !== "full" && (
        <Banner text={keyLimits[access.value]}>
          <KeyButton />
        </Banner>
      )}
      {unkept.value && unsaved.value && (
        <Banner text="The browser's storage is full or switched off, so your changes last only while this tab is open.">
          <Button onClick={save}>Save now</Button>
        </Banner>
      )}
      {listUnkept.value && (
        <Banner text="The browser's storage is full or switched off, so the list of assets lasts only while this tab is open.">
          <Button onClick={downloadList}>Download the list</Button>
        </Banner>
      )}
    </>
  );
}

function Page({ name }: { name: keyof typeof pages }) {
  const [error] = useErrorBoundary();
  if (name === "Play" && access.value !== "full") {
    return (
      <Empty icon={KeyRound} title="Playing takes a full key">
        <p>Play starts a world on the server, which your key doesn't allow.</p>
      </Empty>
    );
  }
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

async function start() {
  await Promise.all([listLoaded, kitLoaded]);
  await resume();
  // A running world has the corrections that it was baked with.
  watchCorrections(() => frame.peek() && restart());
}

function Unstarted({ error, onRetry }: { error: Error; onRetry(): void }) {
  const locked = access.value === "none";
  useEffect(() => {
    const failedAt = reconnections.peek();
    return reconnections.subscribe((now) => now !== failedAt && onRetry());
  }, []);
  return (
    <Empty icon={locked ? KeyRound : CircleAlert} title={locked ? "This server needs a key" : "The editor can't start"}>
      {!locked && <p>{error.message}</p>}
      {locked ? <KeyButton /> : <Button onClick={onRetry}>Try again</Button>}
      <KeptWork />
    </Empty>
  );
}

export function App() {
  const [state, setState] = useState<"loading" | "ready" | Error>("loading");
  useEffect(() => {
    if (state === "loading") start().then(() => setState("ready"), setState);
  }, [state]);
  useEffect(() => {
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
          <Banners />
          <Progress />
          <main aria-label={view.value}>
            <Page key={view.value} name={view.value} />
          </main>
          <KnownNames />
        </>
      )}
      {state instanceof Error && <Unstarted error={state} onRetry={() => setState("loading")} />}
      <Overlays />
    </>
  );
}
