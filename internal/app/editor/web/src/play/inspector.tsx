import { ChartLine, Circle, CircleCheck, CircleX, Gamepad2, X } from "lucide";
import { ModelSection } from "../kit/panel";
import { InstanceList } from "../level/inspector";
import { Badge, glyphOfClass } from "../map/glyph";
import { attributes, classes, instances } from "../state/draft";
import { selection } from "../state/ui";
import type { GoalStatus, Instance, Mind, Process, Scenario, Value } from "../types";
import { Button, Choice, Fold, Meter } from "../ui/controls";
import { Icon } from "../ui/icon";
import { clock, count, rounded, shown, spaced, stepText } from "../words";
import { Control } from "./control";
import { isPlotted, togglePlot } from "./history";
import { control, controlled, type Frame, running, send } from "./session";
import { castText } from "./telling";

function Values({ id, values }: { id: string; values: Record<string, Value> }) {
  return (
    <div>
      {Object.entries(values).map(([name, value]) => {
        const { min, max, unit } = attributes.value.get(name) ?? {};
        return (
          <div key={name} class="gauge">
            <span title={name}>{spaced(name)}</span>
            {min !== undefined && max !== undefined ? (
              <Meter label={`${min} to ${max}`} share={(Number(value) - min) / (max - min)} />
            ) : (
              <span />
            )}
            <span class="figure" title={`${value} ${unit ?? ""}`}>
              {shown(value)} {unit}
            </span>
            <Button icon={ChartLine} title={`Plot ${name}`} pressed={isPlotted(id, name)} onClick={() => togglePlot(id, name)} />
          </div>
        );
      })}
    </div>
  );
}

const states: Record<string, string> = {
  pursued: "at it",
  searching: "thinking",
  waiting: "waiting",
  blocked: "no plan",
  queued: "next",
  taken: "someone else's",
  dormant: "not due",
};

/** Starts the sentence that says why a goal isn't pursued. */
const verdicts: Record<string, string> = {
  unreachable: "No plan exists",
  budget: "No plan found",
  unsupported: "No plan found",
};

function Goal({ g, mind }: { g: GoalStatus; mind: Mind }) {
  // A controlled character leaves its own goals alone, however urgent they are.
  const held = mind.controlled && !g.ordered && !["met", "dormant", "taken"].includes(g.state);
  return (
    <div>
      <div class="row">
        <span class="grow">
          {spaced(g.goal)} <span class="muted">{castText(g.for)}</span>
        </span>
        {g.ordered ? (
          <Button icon={X} title={`Cancel ${g.goal}`} onClick={() => send({ type: "stop", actor: mind.actor })} />
        ) : (
          <small class="figure" title="Priority">
            {rounded(g.priority)}
          </small>
        )}
        <span class={`note state ${held ? "" : g.state}`}>{held ? "on hold" : (states[g.state] ?? g.state)}</span>
      </div>
      {g.why && !held && (
        <p class={g.reason ? "why" : "why muted"}>
          {verdicts[g.reason ?? ""] ?? "Not due"}: {g.why}.
        </p>
      )}
    </div>
  );
}

/** Of more than so many needs, only those from 0 to 100 are shown. The rest are under Attributes. */
const MAX_NEEDS = 10;

function chiefNeeds({ needs }: Mind) {
  const all = Object.entries(needs);
  return all.length > MAX_NEEDS ? Object.fromEntries(all.filter(([name]) => attributes.value.get(name)?.max === 100)) : needs;
}

function Thoughts({ mind, thing }: { mind: Mind; thing: Instance }) {
  const steps = mind.steps.length > 0 ? mind.steps : thing.doing ? [thing.doing] : [];
  return (
    <>
      {Object.keys(mind.needs).length > 0 && (
        <Fold title="Needs" open>
          <Values id={mind.actor} values={chiefNeeds(mind)} />
        </Fold>
      )}
      {mind.goals.length > 0 && (
        <Fold title="Goals" note={mind.goals.length} open>
          {mind.goals.map((g) => (
            <Goal key={g.goal + castText(g.for)} g={g} mind={mind} />
          ))}
        </Fold>
      )}
      <Fold title="Plan" open>
        {steps.length > 0 ? (
          <ol class="plan">
            {steps.map((step, i) => (
              <li key={i}>{stepText(step)}</li>
            ))}
          </ol>
        ) : (
          <p class="muted">{mind.goals.some((g) => g.why) ? "None: its goals say why." : "It has nothing to do."}</p>
        )}
        {thing.using.length > 0 && (
          <p class="muted">Keeps using {thing.using.map((use) => `${use.target} (${spaced(use.action)})`).join(", ")}.</p>
        )}
        {mind.claims.length > 0 && (
          <div class="chips">
            <span class="muted">Claims</span>
            {mind.claims.map((c) => (
              <span key={c.target + c.service} class="chip">
                {c.target} {c.service && `(${c.service})`}
              </span>
            ))}
          </div>
        )}
      </Fold>
    </>
  );
}

function Processes({ list, tickSeconds }: { list: Process[]; tickSeconds: number }) {
  return (
    list.length > 0 && (
      <Fold title="Active processes" note={list.length} open>
        {list.slice(0, 30).map((p) => (
          <div key={p.name + castText(p.for)} class="row">
            <span class="grow">
              <b>{spaced(p.name)}</b> {castText(p.for)}
            </span>
            <small>since {clock(p.since_tick * tickSeconds)}</small>
          </div>
        ))}
      </Fold>
    )
  );
}

function Selected({ thing, frame }: { thing: Instance; frame: Frame }) {
  const c = classes.value.get(thing.class);
  const mine = controlled.value === thing.id;
  const stock = Object.entries(thing.inventory).filter(([, amount]) => amount > 0);
  const relations = Object.entries(thing.relations);
  return (
    <>
      <header class="row">
        <Badge glyph={glyphOfClass(c)} size={20} />
        <h2 class="grow">{thing.id}</h2>
        {c?.acts && (
          <Button icon={Gamepad2} pressed={mine} onClick={() => control(mine ? undefined : thing.id)}>
            {mine ? "Let go" : "Take control"}
          </Button>
        )}
        <Button
          icon={X}
          title="Close"
          onClick={() => {
            selection.value = [];
          }}
        />
      </header>
      <div class="scroll">
        {mine && <Control actor={thing.id} offers={frame.offers} />}
        {frame.mind?.actor === thing.id && <Thoughts mind={frame.mind} thing={thing} />}
        <Processes
          list={frame.processes.filter((p) => Object.values(p.for ?? {}).includes(thing.id))}
          tickSeconds={frame.tickSeconds}
        />
        <Fold title="Holds" note={stock.length} open={stock.length > 0}>
          <div class="chips">
            {stock.map(([name, amount]) => (
              <span key={name} class="chip">
                {name} × {rounded(amount)} {classes.value.get(name)?.unit}
              </span>
            ))}
            {stock.length === 0 && <span class="muted">Nothing.</span>}
          </div>
        </Fold>
        <Fold title="Attributes" note={Object.keys(thing.attributes).length} open={!c?.goals}>
          <Values id={thing.id} values={thing.attributes} />
        </Fold>
        {relations.length > 0 && (
          <Fold title="Relations" open>
            {relations.map(([type, ids]) => (
              <p key={type}>
                <b>{type}</b> {ids.join(", ")}
              </p>
            ))}
          </Fold>
        )}
        <ModelSection of={thing.class} />
      </div>
    </>
  );
}

const marks = { pending: Circle, met: CircleCheck, failed: CircleX };

export function ScenarioCard({ scenario: s }: { scenario: Scenario }) {
  const give = async (input: string) => {
    await send({ type: "input", input });
    running.value = true;
  };
  const scores = s.objectives.length > 0 || s.score !== 0;
  // A scenario may be only a script, with nothing to show or to press.
  if (!scores && !s.text && !s.outcome && s.inputs.length === 0 && s.difficulties.length < 2) return null;
  return (
    <section class="card scenario" aria-label="Scenario">
      <Fold title={s.title ?? "Scenario"} note={s.outcome ?? (scores ? count(rounded(s.score), "point") : undefined)} open>
        {s.text && <p>{s.text}</p>}
        {s.objectives.map((o) => (
          <p key={o.name} class={`row top objective ${o.status}`} title={o.status}>
            <Icon of={marks[o.status]} />
            <span>
              {o.text ?? spaced(o.name)} {o.optional && <span class="muted">(optional)</span>}
            </span>
          </p>
        ))}
        {s.outcome && <b>{`${s.outcome === "won" ? "Won" : "Lost"}, with ${rounded(s.score)} points.`}</b>}
      </Fold>
      <footer class="stack tight">
        {s.difficulties.length > 1 && !s.outcome && (
          <Choice
            label="Difficulty"
            options={s.difficulties}
            value={s.difficulty ?? ""}
            onChange={(difficulty) => send({ type: "configure", difficulty })}
          />
        )}
        {s.paused && !s.outcome && s.inputs.length > 0 && (
          <p class="muted">The clock stands still until one of these moves the scenario on.</p>
        )}
        {s.inputs.length > 0 && (
          <div class="chips">
            {s.inputs.map((input) => (
              <Button key={input} onClick={() => give(input)}>
                {spaced(input)}
              </Button>
            ))}
          </div>
        )}
      </footer>
    </section>
  );
}

export const listed = (t: Instance) => ({ ...t, position: t.at, bounds: instances.value.get(t.id)?.bounds });

export function Inspector({ frame }: { frame: Frame }) {
  const thing = frame.instances.get(selection.value[0] ?? controlled.value ?? "");
  const rank = (t: { class: string }) => (classes.value.get(t.class)?.acts ? 0 : 1);
  return (
    <aside class="panel right" aria-label="Inspector">
      {thing ? (
        <Selected key={thing.id} thing={thing} frame={frame} />
      ) : (
        <>
          <InstanceList things={[...frame.instances.values()].map(listed).sort((a, b) => rank(a) - rank(b))} />
          <Processes list={frame.processes} tickSeconds={frame.tickSeconds} />
        </>
      )}
    </aside>
  );
}
