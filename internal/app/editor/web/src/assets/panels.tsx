// The panels beside the table of assets: one asset's reasons, and the list of corrections.

import { MapPin, Trash2, X } from "lucide";
import { useState } from "preact/hooks";
import { concept } from "../api";
import { fileName } from "../file/file";
import { startPlacing } from "../level/tools";
import { Badge, glyphOfSuggestion } from "../map/glyph";
import { edit, prune, read } from "../state/draft";
import { Button, Fold, SearchBox, useAnswer } from "../ui/controls";
import { Tick } from "../ui/inputs";
import { matches, percent, spaced, wordOf } from "../words";
import { certainty, confidence, type Judged, maxDoubtful, ownCorrections, type Verb, verbsOf } from "./catalogue";
import {
  correctVerb,
  describe,
  fileLines,
  followServer,
  holding,
  keepWithWorld,
  type Line,
  serverLines,
  withdraw,
} from "./corrections";
import { baseName, folderOf, unlist, uses } from "./list";
import { describeOverride, exceptionsTo } from "./review";

const MAX_LINES = 200;

export function VerbTick({ s, verb, look, onTick }: { s: Judged; verb: Verb; look?: string; onTick?(): void }) {
  return (
    <Tick
      look={look}
      label={`${s.name}: ${verb.key === "goals" ? "wants to " : ""}${spaced(verb.name)}`}
      text={spaced(verb.name)}
      checked={verb.suggested}
      onCommit={(keep) => {
        onTick?.();
        return correctVerb(s, verb, keep);
      }}
    />
  );
}

function Removable({ text, action, onRemove }: { text: string; action: string; onRemove(): unknown }) {
  return (
    <li class="row removable">
      <span class="grow">{text}</span>
      <Button icon={X} title={`${action}: ${text}`} onClick={onRemove} />
    </li>
  );
}

const Lines = ({ lines }: { lines: Line[] }) => (
  <ul>
    {lines.map((line) => (
      <Removable key={JSON.stringify(line)} text={describe(line)} action="Withdraw" onRemove={() => withdraw(line)} />
    ))}
  </ul>
);

/** The two chances whose product is the certainty. */
function Certainty({ s }: { s: Judged }) {
  const meaning = useAnswer([s.concept?.id], () => (s.concept ? concept(s.concept.id) : undefined));
  if (!s.concept)
    return <p class="muted">No word of this name is known. Choose its concept in the table, or tick what it affords.</p>;
  const doubt = maxDoubtful(s);
  const gloss = meaning?.id === s.concept.id ? meaning.gloss : undefined;
  const others = s.alternatives.filter((a) => a.score >= 0.01);
  return (
    <section class="stack tight" aria-label="Certainty">
      <h3>{percent(certainty(s))} certain</h3>
      <div class="reason">
        <div class="row">
          <span class="grow">
            That it is <b>{spaced(wordOf(s.concept.id))}</b> ({s.concept.id})
          </span>
          <small class="figure">{percent(s.concept.score)}</small>
        </div>
        <ul>
          <li>{gloss ?? `a kind of ${s.concept.parent}`}</li>
          {others.map((a) => (
            <li key={a.id}>
              or {spaced(wordOf(a.id))}, a kind of {a.parent}: {percent(a.score)}
            </li>
          ))}
          {others.length === 0 && s.concept.score < 0.9 && <li>or something that kbd can't read from the name</li>}
        </ul>
      </div>
      {doubt && (
        <div class="row">
          <span class="grow">
            That <b>{spaced(doubt.name)}</b>, the most doubtful verb, is rightly {doubt.suggested ? "ticked" : "left unticked"}
          </span>
          <small class="figure">× {percent(confidence(doubt))}</small>
        </div>
      )}
    </section>
  );
}

export function Reasons({ s, onTick, onClose }: { s: Judged; onTick(): void; onClose(): void }) {
  const verbs = verbsOf(s).sort((a, b) => b.score - a.score);
  const [reasoned] = useState(new Set<string>());
  for (const v of verbs) if (v.suggested || v.because.length > 0 || confidence(v) < 0.9) reasoned.add(v.key + v.name);
  const entry = (verb: Verb) => (
    <div key={verb.key + verb.name} class="reason">
      <div class="row">
        <VerbTick s={s} verb={verb} look="grow" onTick={onTick} />
        {verb.key === "goals" && <span class="note">goal</span>}
        <small class="figure">{percent(verb.score)}</small>
      </div>
      <ul>
        {verb.because.map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
    </div>
  );
  const exceptions = exceptionsTo(s);
  return (
    <aside class="panel right" aria-label="Reasons">
      <header class="row">
        <Badge glyph={glyphOfSuggestion(s)} size={20} />
        <div class="grow">
          <h2>{baseName(s.name)}</h2>
          <small class="path">{folderOf(s.name)}</small>
        </div>
        <Button icon={X} title="Close" onClick={onClose} />
      </header>
      <div class="scroll">
        <div class="stack padded">
          <Certainty s={s} />
          <div class="row">
            <Button icon={MapPin} onClick={() => startPlacing({ asset: s.name })}>
              Place in the level
            </Button>
            {!uses.value.has(s.name) && <Button icon={Trash2} title="Take off the list" onClick={() => unlist(s.name)} />}
          </div>
        </div>
        {s.corrections && (
          <Fold title="Corrections" note={s.corrections.length} open>
            <Lines lines={s.corrections.map((c) => c.fields)} />
          </Fold>
        )}
        {exceptions.length > 0 && (
          <Fold title="Exceptions in this file" note={exceptions.length} open>
            <ul>
              {exceptions.slice(0, MAX_LINES).map((o) => (
                <Removable
                  key={String(o.path)}
                  text={describeOverride(o)}
                  action="Remove the exception"
                  onRemove={() => edit(() => prune(o.path))}
                />
              ))}
            </ul>
          </Fold>
        )}
        <Fold title="Verbs, and how likely each is" open>
          {verbs.filter((v) => reasoned.has(v.key + v.name)).map(entry)}
        </Fold>
        <Fold title="Unlikely">{verbs.filter((v) => !reasoned.has(v.key + v.name)).map(entry)}</Fold>
      </div>
    </aside>
  );
}

export const worldKeepsCorrections = () => read("corrections") !== undefined || ownCorrections.value;
export const linesInForce = () => holding(worldKeepsCorrections() ? fileLines.value : serverLines.value);

export function CorrectionsPanel({ onClose }: { onClose(): void }) {
  const [search, setSearch] = useState("");
  const [own, all] = [worldKeepsCorrections(), linesInForce()];
  const found = all.filter((line) => matches(search, describe(line))).reverse();
  const inFile = read("corrections") !== undefined;
  return (
    <aside class="panel right" aria-label="Corrections">
      <header class="row">
        <h2 class="grow">{own ? "This world's corrections" : "The server's corrections"}</h2>
        <Button icon={X} title="Close" onClick={onClose} />
      </header>
      <div class="scroll stack padded">
        <p class="muted">
          {own
            ? `Only those in ${fileName.value} and the files that it includes are in force, so it behaves alike on every machine.`
            : "They are in force for every world on this server that keeps none of its own. Another machine may have others."}
        </p>
        <div class="row">
          {!own && <Button onClick={keepWithWorld}>Keep corrections with this world</Button>}
          {inFile && (
            <Button title="Deletes this file's corrections. Undo brings them back." onClick={followServer}>
              Use the server's instead
            </Button>
          )}
        </div>
        {all.length > 10 && <SearchBox label="Search corrections" value={search} onInput={setSearch} />}
        <Lines lines={found.slice(0, MAX_LINES)} />
        {found.length > MAX_LINES && <p class="muted">These are the newest {MAX_LINES}. Search for the others.</p>}
        {all.length === 0 && <p class="muted">None {own ? "in this file" : "yet"}. Tick or untick in the table to make one.</p>}
      </div>
    </aside>
  );
}
