import { useState } from "preact/hooks";
import { outline } from "../state/draft";
import type { Command, Offer } from "../types";
import { Button, Fold } from "../ui/controls";
import { Adder } from "../ui/inputs";
import { spaced } from "../words";
import { attempt, running, send } from "./session";

const FEW = 8;

async function order(command: Command) {
  await send(command);
  running.value = true;
}

/** Play shows pick_up as "pick up", so it takes that for the name. */
const named = (typed: string, names: string[] | null) =>
  names?.includes(typed) ? typed : (names?.find((name) => spaced(name).toLowerCase() === typed.toLowerCase()) ?? typed);

/** What a character whom the designer controls can do. */
export function Control({ actor, offers }: { actor: string; offers: Offer[] }) {
  const [all, setAll] = useState(false);
  const perform = ({ action, target, service, with: tool }: Offer) =>
    order({ type: "perform", actor, action, target, service, with: tool });
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const field = (name: string) => String(form.get(name)).trim();
    attempt(actor, named(field("action"), outline.value.actions), field("target"), field("with"));
  };
  // In the order of their names, so that they hold still while the character walks.
  const nearest = [...Map.groupBy(offers, (o) => o.target)];
  const targets = (all ? nearest : nearest.slice(0, FEW)).sort(([a], [b]) => a.localeCompare(b));
  return (
    <>
      <Fold title="Possible actions" note={offers.length} open>
        {targets.map(([target, actions]) => (
          <div key={target} class="field offers">
            <span class="label">{target}</span>
            <div class="chips">
              {actions.map((o) => (
                <Button
                  key={`${o.service} ${o.with}`}
                  look={o.useful ? undefined : "quiet"}
                  title={`${spaced(o.action)} ${target}`}
                  onClick={() => perform(o)}
                >
                  {spaced(o.action)}
                  {o.with && ` with ${o.with}`}
                </Button>
              ))}
            </div>
          </div>
        ))}
        {offers.length === 0 && <p class="muted">There is nothing that {actor} can do now.</p>}
        {nearest.length > FEW && (
          <Button look="link" onClick={() => setAll(!all)}>
            {all ? "Show only the nearest" : `Show ${nearest.length - FEW} further off`}
          </Button>
        )}
      </Fold>
      <Fold title="Try anything">
        <form class="adder" onSubmit={submit}>
          <input name="action" required aria-label="Action" placeholder="action" list="known-actions" autocomplete="off" />
          <input name="target" required aria-label="Target" placeholder="target" list="known-instances" autocomplete="off" />
          <input name="with" aria-label="Tool" placeholder="with" list="known-instances" autocomplete="off" />
          <Button>Try</Button>
        </form>
        <Adder
          label="Pursue a goal or a condition"
          names="goals"
          onAdd={(goal) => order({ type: "pursue", actor, goal: named(goal, outline.value.goals) })}
        />
      </Fold>
    </>
  );
}
