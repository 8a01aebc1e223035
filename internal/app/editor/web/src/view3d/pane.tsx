// The 3D view. This module, and three.js with it, is loaded when the view is first shown.

import { signal, useSignalEffect } from "@preact/signals";
import { Maximize, ZoomIn, ZoomOut } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { overlap } from "../map/tokens";
import { frame, running, speed } from "../play/session";
import { opened, selection } from "../state/ui";
import { Button, useSize } from "../ui/controls";
import { Select } from "../ui/inputs";
import { count, spaced } from "../words";
import { reading } from "./models";
import { type Marker, Stage } from "./stage";
import { levelOf } from "./things";

export { measure } from "./measure";

const MAX_CAPTIONS = 12;
const FASTEST_CLIPS = 3;

/** "orbit", "follow", "scenario" for whichever camera that has cut to, or a camera's name after a colon. */
const mode = signal("scenario");
const markers = signal<Marker[]>([]);

/** The level and play share one stage, and so one camera and one copy of each model. */
let shared: Stage | undefined;

function newStage() {
  const stage = new Stage();
  Object.assign(stage.canvas, { tabIndex: 0, role: "application", ariaLabel: "3D view" });
  stage.onDraw = (all) => {
    markers.value = all;
  };
  stage.rig.controls.addEventListener("change", () => {
    stage.rig.fitted = false;
    if (mode.value !== "follow" && shotOf()) mode.value = "orbit";
  });
  opened.subscribe(() => {
    [stage.rig.fitted, mode.value] = [true, "scenario"];
  });
  return stage;
}

function shotOf() {
  const scenario = frame.value?.scenario;
  const wanted = mode.value === "scenario" ? `:${scenario?.camera}` : mode.value;
  return scenario?.cameras.find((camera) => `:${camera.name}` === wanted);
}

/** What characters are doing, for the selected one and the nearest, where there is room. */
function Captions() {
  const chosen = (m: Marker) => Number(selection.value.includes(m.thing.id));
  const shown: { x: number; y: number; width: number; height: number; id: string; text: string }[] = [];
  for (const m of markers.value.toSorted((a, b) => chosen(b) - chosen(a) || a.depth - b.depth)) {
    const { id, caption } = m.thing;
    const text = chosen(m) ? [id, caption].filter((part) => part).join(": ") : caption;
    const width = (text?.length ?? 0) * 6 + 16;
    const box = { x: m.x - width / 2, y: m.y, width, height: 20 };
    if (text && shown.length < MAX_CAPTIONS && !shown.some((other) => overlap(other, box))) shown.push({ ...box, id, text });
  }
  return shown.map(({ id, text, x, y, width }) => (
    <span key={id} class="bubble" style={{ left: `${x + width / 2}px`, top: `${y}px` }}>
      {text}
    </span>
  ));
}

function CameraMenu({ live }: { live: boolean }) {
  const cameras = (live && frame.value?.scenario?.cameras) || [];
  const options: [string, string][] = [
    ["orbit", "Orbit"],
    ["follow", selection.value[0] ? `Follow ${selection.value[0]}` : "Follow the selection"],
  ];
  if (cameras.length > 0) options.push(["scenario", `Scenario: ${spaced(frame.value?.scenario?.camera ?? "")}`]);
  for (const { name } of cameras) options.push([`:${name}`, spaced(name)]);
  const choose = (next: string) => {
    mode.value = next;
  };
  return (
    <Select
      label="Camera"
      value={options.some(([o]) => o === mode.value) ? mode.value : "orbit"}
      options={options}
      onCommit={choose}
    />
  );
}

function Progress() {
  return reading.value > 0 && <output class="reading">Reading {count(reading.value, "model")}…</output>;
}

/** Throws where the browser has no WebGL. */
export function Pane({ live }: { live: boolean }) {
  const [stage] = useState(() => (shared ??= newStage()));
  const { ref, width, height } = useSize<HTMLDivElement>();
  const pressed = useRef({ x: 0, y: 0 });
  useLayoutEffect(() => {
    ref.current?.append(stage.canvas);
  }, []);
  useLayoutEffect(() => void (width * height > 0 && stage.resize(width, height)), [width, height]);
  useSignalEffect(() => {
    const now = live ? frame.value : undefined;
    const [selected] = selection.value;
    if (live && !now) return;
    stage.show({
      ...{ level: levelOf(now), seconds: now?.seconds, hour: now?.hour, selected },
      pace: now && running.value && !now.scenario?.paused ? Math.min(speed.value, FASTEST_CLIPS) : 0,
      follow: mode.value === "follow" ? selected : undefined,
      shot: now && shotOf(),
    });
  });

  const change = (how: () => void) => () => {
    if (mode.value !== "follow") mode.value = "orbit";
    how();
    stage.request();
  };
  const [closer, farther] = [change(() => stage.rig.zoom(0.7)), change(() => stage.rig.zoom(1 / 0.7))];
  const everything = change(() => {
    [mode.value, stage.rig.fitted] = ["orbit", true];
  });
  const keys: Record<string, () => void> = { "+": closer, "=": closer, "-": farther, f: everything };
  const click = (e: PointerEvent) => {
    if (e.button !== 0 || Math.hypot(e.clientX - pressed.current.x, e.clientY - pressed.current.y) > 4) return;
    const id = stage.pick(e.offsetX, e.offsetY);
    selection.value = id ? [id] : [];
  };
  return (
    <div class="pane">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the events come from the canvas within. */}
      <div
        ref={ref}
        class="canvas"
        onPointerDown={(e) => {
          pressed.current = { x: e.clientX, y: e.clientY };
        }}
        onPointerUp={click}
        onKeyDown={(e) => e.ctrlKey || e.metaKey || keys[e.key]?.()}
      />
      <Captions />
      <Progress />
      <div class="toolbar zoom">
        <CameraMenu live={live} />
        <Button icon={ZoomOut} title="Move away (-)" onClick={farther} />
        <Button icon={ZoomIn} title="Move closer (+)" onClick={closer} />
        <Button icon={Maximize} title="See everything (F)" onClick={everything} />
      </div>
    </div>
  );
}
