// A service as a diagram of what happens in which order.

import type { ComponentChildren } from "preact";
import { asList, asText, dig, isMapping } from "../state/document";
import type { FormulaPlot, Json } from "../types";
import { Chart } from "../ui/chart";
import { spaced } from "../words";
import { kindOf } from "./effects";

function Node({ tone, title, children }: { tone: string; title: string; children?: ComponentChildren }) {
  return (
    <div class={`node ${tone}`}>
      <small>{title}</small>
      {children}
    </div>
  );
}

function effectSteps(effects: Json | undefined) {
  return asList(effects).map((effect, i) => {
    const kind = kindOf(effect);
    const phrases = Object.entries(kind?.fields ?? {}).flatMap(([key, { label }], n) => {
      const value = asText(dig(effect, ...key.split(".")));
      return n === 0 ? value : value ? `${key === "quantity" ? "×" : label} ${value}` : [];
    });
    const lists = Object.entries(kind?.lists ?? {}).filter(([key]) => asList(dig(effect, key)).length > 0);
    return (
      <li key={i}>
        <Node
          tone={kind?.lists ? "branch" : "effect"}
          title={kind ? (Object.values(kind.fields)[0]?.label ?? "One of") : "Change"}
        >
          {kind ? phrases.join(" ") : isMapping(effect) ? Object.keys(effect)[0] : asText(effect)}
          {lists.map(([key]) => (
            <Branch key={key} label={key === "else" ? "otherwise" : ""} effects={dig(effect, key)} apart={key === "one_of"} />
          ))}
        </Node>
      </li>
    );
  });
}

function Branch({ label, effects, apart }: { label: string; effects: Json | undefined; apart?: boolean }) {
  return (
    asList(effects).length > 0 && (
      <div class="lane">
        {label && <small>{label}</small>}
        <ol class={`flow ${apart ? "apart" : ""}`}>{effectSteps(effects)}</ol>
      </div>
    )
  );
}

export function Flow({ name, service }: { name: string; service: Json | undefined }) {
  const get = (key: string) => asText(dig(service, key));
  const has = (key: string) => asList(dig(service, key)).length > 0;
  const step = (shown: unknown, tone: string, title: string, body: ComponentChildren) =>
    !!shown && (
      <li>
        <Node tone={tone} title={title}>
          {body}
        </Node>
      </li>
    );
  const demands = asList(dig(service, "demands")).map((d) => {
    const amount = asText(dig(d, "quantity"));
    return `${amount ? `${amount} ` : ""}${asText(dig(d, "class") ?? dig(d, "instance"))}`;
  });
  const trigger = [spaced(get("action")), get("with") && `with ${get("with")}`, get("target") && `on ${get("target")}`].join(" ");
  const branch = (key: string, label = "") => <Branch label={label} effects={dig(service, key)} />;
  const repeat = get("every") ? `Every ${get("every")}` : get("per") && `Spread over each ${get("per")}`;
  return (
    <ol class="flow" aria-label={`Steps of ${name}`}>
      {asList(dig(service, "after")).map((stage, i) => (
        <li key={i}>
          <div class="stack tight">
            {asText(stage)
              .split(/\s+and\s+/)
              .map((earlier, _, all) => (
                <Node key={earlier} tone="earlier" title={`Step ${i + 1}${all.length > 1 ? ", in any order" : ""}`}>
                  {earlier}
                </Node>
              ))}
          </div>
        </li>
      ))}
      {step(true, "trigger", get("action") ? "Action" : "Runs", get("action") ? trigger : "by itself")}
      {step(get("when"), "condition", "Only when", get("when"))}
      {step(get("takes"), "condition", "Takes", get("takes"))}
      {step(demands.length, "demand", "Demands", demands.join(", "))}
      {get("chance")
        ? step(true, "branch", "With chance", [get("chance"), branch("do"), branch("else", "otherwise")])
        : repeat
          ? step(true, "branch", repeat, branch("do"))
          : effectSteps(dig(service, "do"))}
      {step(has("always"), "branch", "Either way", branch("always"))}
      {step(has("during"), "branch", "For as long as it lasts", branch("during"))}
    </ol>
  );
}

export function Plots({ plots }: { plots: FormulaPlot[] }) {
  return (
    plots.length > 0 && (
      <div class="plots">
        {plots.map((plot, i) => (
          <div key={i} title={plot.formula}>
            <h4>
              {spaced(plot.y)}
              {plot.unit && ` in ${plot.unit}`}, by {plot.x}
            </h4>
            <Chart label={`${spaced(plot.y)} by ${plot.x}`} curves={plot.curves} xUnit={plot.x === "time" ? "s" : "m"} />
          </div>
        ))}
      </div>
    )
  );
}
