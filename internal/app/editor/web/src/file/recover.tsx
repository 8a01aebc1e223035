// The list of work that the browser has kept.

import { Download, Trash2 } from "lucide";
import { useState } from "preact/hooks";
import { Button, Fold, useAnswer } from "../ui/controls";
import { count } from "../words";
import { download, encode } from "./disk";
import { type Copy, copies, drop, hasWork, openTabs, tabID } from "./kept";

/** How many lines of a copy aren't in the saved file, or the other way round. */
function changedLines({ text, origin }: Copy): number {
  const [now, before] = [new Set(text.split("\n")), new Set(origin.saved.split("\n"))];
  return Math.max(1, now.difference(before).size, before.difference(now).size);
}

function Entry({ copy, inUse, onOpen, onDrop }: { copy: Copy; inUse: boolean; onOpen?(): unknown; onDrop(): unknown }) {
  const [sure, setSure] = useState(false);
  const { name, form } = copy.origin;
  const facts = [
    new Date(copy.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    `${count(changedLines(copy), "line")} changed`,
    inUse ? "open in another tab" : (copy.aside ?? "from a closed tab"),
  ];
  return (
    <li class="row tight">
      <button type="button" class="item two-line grow" disabled={!onOpen} onClick={onOpen}>
        <b>{name}</b>
        <small>{facts.join(" · ")}</small>
      </button>
      <Button
        icon={Download}
        title={`Download this copy of ${name}`}
        onClick={() => download(/\.(ya?ml|json)$/.test(name) ? name : `${name}.yaml`, encode(copy.text, form))}
      />
      {sure ? (
        <Button look="danger" onClick={onDrop}>
          Delete for good
        </Button>
      ) : (
        <Button icon={Trash2} title={`Delete this copy of ${name}`} disabled={inUse} onClick={() => setSure(true)} />
      )}
    </li>
  );
}

export function KeptWork({ onOpen }: { onOpen?(copy: Copy): unknown }) {
  const [dropped, setDropped] = useState(0);
  const all = useAnswer([dropped], () => copies().catch(() => []))?.filter((copy) => copy.id !== tabID && hasWork(copy)) ?? [];
  const tabs = useAnswer([], openTabs);
  if (all.length === 0) return null;
  return (
    <Fold title="Unsaved work" note={all.length} open>
      <ul>
        {all.map((copy) => (
          <Entry
            key={copy.id}
            copy={copy}
            inUse={!!tabs?.has(copy.id)}
            onOpen={onOpen && (() => onOpen(copy))}
            onDrop={() => drop(copy).then(() => setDropped((n) => n + 1))}
          />
        ))}
      </ul>
    </Fold>
  );
}
