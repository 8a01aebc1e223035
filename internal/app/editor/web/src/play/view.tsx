import { computed } from "@preact/signals";
import { CircleAlert, Pause, Play, RotateCcw, StepForward } from "lucide";
import { useEffect } from "preact/hooks";
import { AgainButton } from "../kit/generate";
import { isSpace, roomsOf, type Scene, type Standing, tokensOf } from "../map/scene";
import { LevelViews } from "../map/views";
import { classes, errors, instances, outline, text } from "../state/draft";
import { selection, view } from "../state/ui";
import type { Instance } from "../types";
import { Button, Choice, Empty } from "../ui/controls";
import { FindingLine } from "../ui/fields";
import { useKeys } from "../ui/keys";
import { clock, count, stepText } from "../words";
import { Inspector, ScenarioCard } from "./inspector";
import { ReportButton, TimeOfDay } from "./report";
import { failure, frame, MAX_INSTANCES, refresh, restart, running, speed, speeds, step } from "./session";
import { AttributePlots, Timeline } from "./timeline";

const rooms = computed(() => roomsOf(outline.value.instances));

function standing(thing: Instance, all: Map<string, Instance>): Standing {
  const out: Standing = { ...thing, joins: instances.value.get(thing.id)?.joins, caption: thing.doing && stepText(thing.doing) };
  // The engine has what rests on a surface in it, with an offset. It is drawn at that offset.
  const holder = all.get(thing.in ?? "");
  if (!thing.offset || !holder || !classes.value.get(holder.class)?.supports) return out;
  const below = standing(holder, all);
  if (below.in && !isSpace(all.get(below.in) ?? instances.value.get(below.in))) return out;
  return { ...out, in: below.in, on: holder.id, at: below.at.map((n, i) => n + (thing.offset?.[i] ?? 0)) };
}

const scene = computed((): Scene => {
  const all = frame.value?.instances ?? new Map<string, Instance>();
  const things = [...all.values()].filter((t) => !isSpace(t)).map((t) => standing(t, all));
  return { tokens: tokensOf(things), rooms: rooms.value };
});

function toggle() {
  running.value = !running.value;
}

function Stopped() {
  return (
    <Empty icon={CircleAlert} title="This world can't run yet">
      {errors.value.slice(0, 5).map((f) => (
        <FindingLine key={`${f.line}:${f.column}${f.message}`} finding={f} />
      ))}
      {failure.value && <p class="finding">{failure.value}</p>}
      <div class="row">
        <Button
          onClick={() => {
            view.value = "Library";
          }}
        >
          Show the file
        </Button>
        {failure.value && <Button onClick={restart}>Try again</Button>}
      </div>
    </Empty>
  );
}

export function PlayView() {
  useEffect(() => void refresh(), [text.value]);
  useKeys({
    " ": toggle,
    ".": step,
    Escape: () => {
      selection.value = [];
    },
  });
  const now = frame.value;
  if (errors.value.length > 0 || failure.value) return <Stopped />;
  if (!now) return <p class="empty muted">Starting…</p>;
  const agent = now.instances.get(selection.value[0] ?? "");
  return (
    <>
      <div class="stage">
        <LevelViews live scene={scene.value} links={agent ? [{ ids: [agent.id, ...agent.steps.map((s) => s.target)] }] : []}>
          <div class="toolbar tools">
            <span class="transport">
              <Button icon={running.value ? Pause : Play} look="primary" title="Space" onClick={toggle}>
                {running.value ? "Pause" : "Run"}
              </Button>
            </span>
            <Button icon={StepForward} title="Step one tick (.)" onClick={step} />
            <Button icon={RotateCcw} title="Restart" onClick={restart} />
            <AgainButton />
            <Choice
              label="Speed"
              options={speeds}
              value={speed.value}
              text={(n) => `${n}×`}
              onChange={(n) => {
                speed.value = n;
              }}
            />
            <TimeOfDay now={now} />
            <time role="timer">{clock(now.seconds)}</time>
            <ReportButton />
          </div>
          {now.scenario && <ScenarioCard scenario={now.scenario} />}
          {now.instances.size >= MAX_INSTANCES ? (
            <p class="hint">The whole world runs, and its first {count(MAX_INSTANCES, "instance")} are shown.</p>
          ) : (
            now.seconds < 6 && !agent && !now.scenario && <p class="hint">Select a character to see what it has in mind.</p>
          )}
        </LevelViews>
        <div class="below">
          <Timeline />
          <AttributePlots />
        </div>
      </div>
      <Inspector frame={now} />
    </>
  );
}
