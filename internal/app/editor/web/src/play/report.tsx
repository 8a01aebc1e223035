// The world's clock, and the report of who spent the time on what.

import { ClipboardList } from "lucide";
import { reveal } from "../level/inspector";
import { closeDialog, dialog } from "../state/ui";
import { Button, Dialog, Fold, useAnswer } from "../ui/controls";
import { count, percent, shown, spaced } from "../words";
import { listed } from "./inspector";
import { type Frame, frame, getReport, speed } from "./session";

interface Clock {
  day: number;
  hour: number;
}

interface Character {
  id: string;
  gone?: boolean;
  seconds: number;
  walking_seconds: number;
  spent: { kind: "goal" | "action" | "idle"; name: string; seconds: number }[];
  actions: Record<string, number>;
}

export interface Report {
  seconds: number;
  from?: Clock;
  to?: Clock;
  characters: Character[];
  unmet: { actor: string; goal: string; seconds: number; still: boolean; why: string; needs: Record<string, number | string> }[];
  unused: { class: string; ids: string[]; count: number; of: number; usable: boolean }[];
}

/** A longer list is cut short. */
const MAX_ROWS = 200;
const MAX_IDS = 8;

function clockText({ day, hour }: Clock) {
  const minutes = Math.min(Math.floor(hour * 60 + 1e-4), 24 * 60 - 1);
  const padded = (n: number) => String(n).padStart(2, "0");
  return `Day ${day}, ${padded(Math.floor(minutes / 60))}:${padded(minutes % 60)}`;
}

export function TimeOfDay({ now: { day, hour } }: { now: Frame }) {
  if (day === undefined || hour === undefined) return null;
  return (
    <time class="time-of-day" title="Time of day">
      {clockText({ day, hour })}
    </time>
  );
}

export function ReportButton() {
  const open = () => {
    dialog.value = <ReportDialog />;
  };
  return <Button icon={ClipboardList} title="Report" onClick={open} />;
}

/** An id that leads to its instance, if that is still there. */
function Link({ id }: { id: string }) {
  const thing = frame.peek()?.instances.get(id);
  if (!thing) return <span class="muted">{id}</span>;
  const follow = () => {
    closeDialog();
    reveal(listed(thing));
  };
  return (
    <Button look="link" onClick={follow}>
      {id}
    </Button>
  );
}

/** A goal has the same colour for everyone. */
function colourOf({ kind, name }: Character["spent"][number]) {
  const hue = [...name].reduce((sum, letter) => (sum * 137 + (letter.codePointAt(0) ?? 0) * 47) % 360, 0);
  return kind === "idle" ? "var(--line)" : `oklch(68% 0.13 ${hue})`;
}

function CharacterRow({ c }: { c: Character }) {
  const shares = c.spent
    .filter((s) => s.seconds > 0)
    .map((s) => ({
      ...s,
      text: `${spaced(s.name)} ${shareText(s.seconds, c.seconds)}`,
    }));
  const actions = Object.entries(c.actions).sort(([, a], [, b]) => b - a);
  return (
    <div class="report-row">
      <Link id={c.id} />
      <div>
        <div class="shares" aria-hidden="true">
          {shares.map((s) => (
            <span key={s.kind + s.name} title={s.text} style={{ flexGrow: s.seconds, background: colourOf(s) }} />
          ))}
        </div>
        <p>
          {shares
            .filter((s) => s.seconds * 100 >= c.seconds)
            .map((s) => s.text)
            .join(", ")}
        </p>
        <p class="muted">
          Did {actions.map(([name, times]) => `${spaced(name)} ×${times}`).join(", ") || "nothing"}
          {c.walking_seconds > 0 && `; walked ${shareText(c.walking_seconds, c.seconds)} of the time`}
        </p>
      </div>
    </div>
  );
}

const shareText = (part: number, whole: number) => (part * 100 < whole || whole === 0 ? "<1%" : percent(part / whole));

function Rest({ of }: { of: unknown[] }) {
  if (of.length === 0) return <p class="muted">None.</p>;
  return of.length > MAX_ROWS && <p class="muted">And {count(of.length - MAX_ROWS, "other")}.</p>;
}

function Sections({ report: r }: { report: Report }) {
  return (
    <>
      <p class="muted">{r.from && r.to ? `${clockText(r.from)} to ${clockText(r.to)}` : `The first ${shown(r.seconds)} s`}</p>
      <Fold title="Who spent the time on what" note={r.characters.length} open>
        {r.characters.slice(0, MAX_ROWS).map((c) => (
          <CharacterRow key={c.id} c={c} />
        ))}
        <Rest of={r.characters} />
      </Fold>
      <Fold title="Needs that went unmet" note={r.unmet.length} open>
        {r.unmet.slice(0, MAX_ROWS).map((u) => (
          <div key={`${u.actor} ${u.goal}`} class="report-row">
            <Link id={u.actor} />
            <p>
              <b>{spaced(u.goal)}</b>, for {shareText(u.seconds, r.seconds)} of the time: {u.why}.{" "}
              <span class="muted">
                {u.still && Object.entries(u.needs).map(([name, value]) => `Its ${spaced(name)} is now ${shown(value)}. `)}
              </span>
            </p>
          </div>
        ))}
        <Rest of={r.unmet} />
      </Fold>
      <Fold title="Things that nobody used" note={r.unused.reduce((sum, u) => sum + u.count, 0)} open>
        {r.unused.slice(0, MAX_ROWS).map((u) => (
          <div key={u.class} class="report-row">
            <span title={u.class}>{u.class}</span>
            <div class="chips">
              <span class="muted">
                {u.count} of {u.of}
              </span>
              {u.ids.slice(0, MAX_IDS).map((id) => (
                <Link key={id} id={id} />
              ))}
              {!u.usable && <span class="muted">Nobody there is able to.</span>}
            </div>
          </div>
        ))}
        <Rest of={r.unused} />
      </Fold>
    </>
  );
}

function ReportDialog() {
  // While the world runs, it is asked again every two seconds.
  const report = useAnswer([Math.floor((frame.value?.seconds ?? 0) / (2 * speed.value))], getReport);
  return (
    <Dialog title="Report" wide>
      {report ? <Sections report={report} /> : <p class="muted">Working it out…</p>}
    </Dialog>
  );
}
