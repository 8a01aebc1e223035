import { useComputed, useSignal } from "@preact/signals";
import { X } from "lucide";
import { reveal } from "../level/inspector";
import { attributes, instances } from "../state/draft";
import { Chart } from "../ui/chart";
import { Button, SearchBox } from "../ui/controls";
import { Tick } from "../ui/inputs";
import { Rows } from "../ui/rows";
import { clock, spaced } from "../words";
import { historyOf, plotted, togglePlot } from "./history";
import { listed } from "./inspector";
import { events, frame } from "./session";
import { eventFilter, partiesOf, telling } from "./telling";

/** The strip has room for this many marks. */
const MARKS = 300;

export function Timeline() {
  const search = useSignal("");
  const all = useSignal(false);
  const rows = useComputed(() => {
    const told = events.value.map((e) => ({ serial: e.serial, tick: e.tick, parties: partiesOf(e), ...telling(e) }));
    const fits = eventFilter(search.value, search.value ? [...instances.value.keys(), ...told.flatMap((e) => e.parties)] : []);
    return told.filter((e) => (all.value || e.tone !== "minor") && fits(e)).reverse();
  }).value;
  const { seconds = 0, tickSeconds = 0 } = frame.value ?? {};
  const marks = new Map(rows.map((e) => [Math.round(((e.tick * tickSeconds) / Math.max(seconds, 30)) * MARKS), e]));
  return (
    <section class="timeline" aria-label="Timeline">
      <header class="row">
        <h3>Events</h3>
        <div class="strip grow" aria-hidden="true">
          <span class="elapsed" style={{ width: `${Math.min(1, seconds / 30) * 100}%` }} />
          {[...marks].map(([at, e]) => (
            <i
              key={e.serial}
              class={e.tone}
              style={{ left: `${(at / MARKS) * 100}%` }}
              title={`${clock(e.tick * tickSeconds)} ${e.who} ${e.text}`}
            />
          ))}
        </div>
        <Tick
          label="Details"
          text="Details"
          checked={all.value}
          onCommit={(on) => {
            all.value = on;
          }}
        />
        <SearchBox
          label="Filter events"
          value={search.value}
          onInput={(text) => {
            search.value = text;
          }}
        />
      </header>
      {rows.length === 0 && (
        <p class="muted padded">{events.value.length === 0 ? "Nothing has happened yet." : "No event fits."}</p>
      )}
      <Rows
        label="Events"
        items={rows}
        height={25}
        keyOf={(e) => String(e.serial)}
        row={(e) => (
          <button
            type="button"
            class={`item event ${e.tone}`}
            title={e.text}
            onClick={() => {
              const thing = frame.value?.instances.get(e.who);
              if (thing) reveal(listed(thing));
            }}
          >
            <time>{clock(e.tick * tickSeconds)}</time>
            <i />
            <span>
              <b>{e.who}</b> {e.text}
            </span>
          </button>
        )}
      />
    </section>
  );
}

export function AttributePlots() {
  if (!frame.value || plotted.value.length === 0) return null;
  // Attributes of one name share their axes.
  return (
    <section class="attribute-plots" aria-label="Plots">
      {[...Map.groupBy(plotted.value, (p) => p.attribute)].map(([name, all]) => {
        const a = attributes.value.get(name);
        const levels = a?.type === "boolean" ? ["false", "true"] : a?.states;
        const curves = all.map(({ id }) => ({
          label: id,
          points: historyOf(id, name).map(([t, v]): [number, number] => [t, levels ? levels.indexOf(String(v)) : Number(v)]),
        }));
        return (
          <div key={name}>
            <header class="row">
              <h3 class="grow">
                {spaced(name)} {a?.unit && `in ${a.unit}`}
              </h3>
              <Button icon={X} title={`Close the plot of ${name}`} onClick={() => all.map(({ id }) => togglePlot(id, name))} />
            </header>
            <Chart label={`${name} over time`} curves={curves} levels={levels} xUnit="s" />
          </div>
        );
      })}
    </section>
  );
}
