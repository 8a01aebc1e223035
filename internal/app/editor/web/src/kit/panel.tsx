// The inspector's section on how an asset is drawn.

import { useState } from "preact/hooks";
import { isCharacter } from "../map/glyph";
import { set } from "../state/document";
import { classes, edit, outline, prune, read } from "../state/draft";
import type { Json } from "../types";
import { Fold } from "../ui/controls";
import { Labelled } from "../ui/fields";
import { Select } from "../ui/inputs";
import { spaced } from "../words";
import { chooseClip, NO_CLIP } from "./clips";
import { clipNames, faults } from "./files";
import { animationOf, lookOf } from "./looks";

const ALWAYS_SHOWN = ["idle", "walk", "sit", "sleep"];

function correct(asset: string, action: string, clip: string) {
  const entry = ["models", asset];
  // The file's own entry replaces an included one whole, so it starts as a copy.
  const adopt = () => {
    const { name, path, ...included } = lookOf(asset);
    return read(...entry) === undefined ? set(entry, included as Json) : [];
  };
  return edit(adopt, () => (clip ? set([...entry, "clips", action], clip) : prune([...entry, "clips", action])));
}

function Clips({ asset, clips }: { asset: string; clips: string[] }) {
  const [added, setAdded] = useState<string[]>([]);
  const corrections = lookOf(asset).clips ?? {};
  const shown = [...new Set([...ALWAYS_SHOWN, ...Object.keys(corrections), ...added])];
  const same = (name: string): [string, string] => [name, name];
  const usual = (action: string) => chooseClip(clips, { ...corrections, [action]: "" }, action, animationOf(action));
  const others = outline.value.actions.filter((action) => !shown.includes(action)).sort();
  return (
    <>
      {shown.map((action) => (
        <Labelled key={action} label={spaced(action)}>
          <Select
            label={`Clip for ${spaced(action)}`}
            value={corrections[action] ?? ""}
            options={[["", `${usual(action) ?? "No clip"} (by name)`], [NO_CLIP, "No clip"], ...clips.map(same)]}
            onCommit={(clip) => correct(asset, action, clip)}
          />
        </Labelled>
      ))}
      <Select
        label="Another action"
        value=""
        options={[["", "Another action…"], ...others.map(same)]}
        onCommit={(action) => setAdded([...added, action])}
      />
    </>
  );
}

/** Shows once the 3D view has read the class's model. */
export function ModelSection({ of }: { of: string }) {
  const c = classes.value.get(of);
  const { name, path = "" } = lookOf(c?.model);
  const [clips, fault] = [clipNames.value.get(path), faults.value.get(path)];
  return clips ? (
    <Fold title="Model" open={!!fault}>
      <p class={fault ? "finding" : "muted"}>{fault ?? path}</p>
      {isCharacter(c) && clips.length > 0 && <Clips key={name} asset={name} clips={clips} />}
    </Fold>
  ) : null;
}
