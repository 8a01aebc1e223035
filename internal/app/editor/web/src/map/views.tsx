// The map, the 3D view, or both side by side.

import { effect, signal } from "@preact/signals";
import { Box, CircleAlert, X } from "lucide";
import type { ComponentChildren, ComponentProps } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { faults, kit } from "../kit/files";
import { assetsInLevel } from "../kit/looks";
import { recall, remember } from "../state/storage";
import { Button, Choice, Empty, Fold, useAnswer } from "../ui/controls";
import { LevelMap } from "./map";

const layouts = ["Map", "3D", "Both"] as const;
export const layout = signal<(typeof layouts)[number]>(recall(sessionStorage, "layout", "Map"));
effect(() => void remember(sessionStorage, "layout", layout.value));

export function show3D() {
  if (layout.value === "Map") layout.value = "3D";
}

/** Fetches three.js, which nothing else needs. */
export const load3D = () => import("../view3d/pane");

/** What generating the level had to say. `urgent` is for a level that can't be lived in. */
export const notes = signal<{ lines: string[]; urgent: boolean } | undefined>(undefined);

function Notes() {
  const lines = [...faults.value.values(), ...(notes.value?.lines ?? [])];
  const dismiss = () => {
    [notes.value, faults.value] = [undefined, new Map()];
  };
  return lines.length === 0 ? null : (
    <div class="card notes">
      <Fold title="Notes" note={lines.length} open={faults.value.size > 0 || notes.value?.urgent}>
        {lines.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </Fold>
      <Button icon={X} title="Dismiss the notes" onClick={dismiss} />
    </div>
  );
}

function View3D({ live }: { live: boolean }) {
  const [error] = useErrorBoundary();
  const Pane = useAnswer([], load3D)?.Pane;
  if (Pane && !error) return <Pane live={live} />;
  const why = /WebGL/.test(error?.message) ? "It needs WebGL 2, which this browser lacks or has switched off." : error?.message;
  return (
    <div class="pane">
      <Empty icon={error ? CircleAlert : Box} title={error ? "The 3D view can't be shown" : "Loading the 3D view…"}>
        {error && <p>{why}</p>}
      </Empty>
    </div>
  );
}

/** The children lie over both views. */
export function LevelViews({ children, ...map }: ComponentProps<typeof LevelMap> & { children: ComponentChildren }) {
  // Things are placed, and rooms drawn, on the map.
  const shown = layout.value === "3D" && (map.brush || map.onBox) ? "Both" : layout.value;
  return (
    <div class="views">
      {shown !== "3D" && <LevelMap {...map} />}
      {shown !== "Map" && <View3D live={!!map.live} />}
      {children}
      <div class="corner">
        <div class="toolbar">
          <Choice
            label="View"
            options={layouts}
            value={layout.value}
            onChange={(next) => {
              layout.value = next;
            }}
          />
        </div>
        {shown !== "Map" && kit.value.size === 0 && assetsInLevel.value.length > 0 && (
          <p class="card padded muted">Drop the folder with your models here to see them.</p>
        )}
        <Notes />
      </div>
    </div>
  );
}
