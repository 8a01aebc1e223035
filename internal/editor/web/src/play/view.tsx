import { computed } from "@preact/signals";
import { CircleAlert, Pause, Play, RotateCcw, StepForward } from "lucide";
import { useEffect } from "preact/hooks";
import { restsOn } from "../level/changes";
import { LevelMap } from "../map/map";
import { isSpace, roomsOf, type Scene, type Standing, tokensOf } from "../map/scene";
import { errors, instances, outline, text } from "../state/draft";
import { selection, view } from "../state/ui";
import type { Instance } from "../types";
import { Button, Choice, Empty } from "../ui/controls";
import { FindingLine } from "../ui/fields";
import { useKeys } from "../ui/keys";
import { clock, stepText } from "../words";
import { Inspector, ScenarioCard } from "./inspector";
import { failure, frame, refresh, restart, running, speed, speeds, step } from "./session";
import { AttributePlots, Timeline } from "./timeline";

const rooms = computed(() => roomsOf(outline.value.instances));
const bearers = computed(() => new Map(outline.value.instances.map((t) => [t.id, restsOn(t)?.id])));

function standing(thing: Instance, all: Map<string, Instance>): Standing {
  const placed = instances.value.get(thing.id);
  const out: Standing = { ...thing, joins: placed?.joins, caption: thing.doing && stepText(thing.doing) };
  // The engine has a held thing where its holder is. One that hasn't left its table is drawn where it was put.
  const table = all.get(bearers.value.get(thing.id) ?? "");
  const still = table && table.id === thing.in && String(table.at) === String(instances.value.get(table.id)?.at);
  return still && placed ? { ...out, in: table.in, at: placed.at } : out;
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
        <LevelMap live scene={scene.value} links={agent ? [{ ids: [agent.id, ...agent.steps.map((s) => s.target)] }] : []}>
          <div class="toolbar tools">
            <span class="transport">
              <Button icon={running.value ? Pause : Play} look="primary" title="Space" onClick={toggle}>
                {running.value ? "Pause" : "Run"}
              </Button>
            </span>
            <Button icon={StepForward} title="Step one tick (.)" onClick={step} />
            <Button icon={RotateCcw} title="Restart" onClick={restart} />
            <Choice
              label="Speed"
              options={speeds}
              value={speed.value}
              text={(n) => `${n}×`}
              onChange={(n) => {
                speed.value = n;
              }}
            />
            <time role="timer">{clock(now.seconds)}</time>
          </div>
          {now.scenario && <ScenarioCard scenario={now.scenario} />}
          {now.seconds < 6 && !agent && !now.scenario && <p class="hint">Select a character to see what it has in mind.</p>}
        </LevelMap>
        <div class="below">
          <Timeline />
          <AttributePlots />
        </div>
      </div>
      <Inspector frame={now} />
    </>
  );
}
