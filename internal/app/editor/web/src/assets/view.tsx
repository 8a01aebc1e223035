import { useComputed, useSignal } from "@preact/signals";
import { Check, Images, Info, PencilLine } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { Badge, glyphOfSuggestion } from "../map/glyph";
import { invalidate } from "../state/draft";
import { Button, Empty, Meter, SearchBox } from "../ui/controls";
import { Select } from "../ui/inputs";
import { Rows } from "../ui/rows";
import { count, matches, percent } from "../words";
import { AddButtons } from "./add";
import {
  basis,
  certainty,
  firstCertainty,
  type Judged,
  judgingFailure,
  lookUp,
  refresh,
  suggestions,
  verbsOf,
} from "./catalogue";
import { correctSense, describe } from "./corrections";
import { assetNames, folderOf } from "./list";
import { AssetName } from "./name";
import { CorrectionsPanel, linesInForce, Reasons, VerbTick, worldKeepsCorrections } from "./panels";
import { approve, describeOverride, exceptionsTo, isApproved, isCorrected, isReviewed } from "./review";
import { SenseSelect } from "./sense";

/** An unticked verb shows in the table from this score on. */
const DOUBTFUL = 0.25;
const BATCH = 500;
const ROW_HEIGHT = 60;

function Marks({ s }: { s: Judged }) {
  const exceptions = exceptionsTo(s);
  return (
    <>
      {s.corrections && (
        <span class={`note ${isCorrected(s) ? "corrected" : ""}`} title={s.corrections.map((c) => describe(c.fields)).join("\n")}>
          {isCorrected(s) ? "corrected" : "carried over"}
        </span>
      )}
      {exceptions.length > 0 && (
        <span class="note exception" title={exceptions.slice(0, 10).map(describeOverride).join("\n")}>
          {count(exceptions.length, "exception")}
        </span>
      )}
    </>
  );
}

function AssetRow(props: { s: Judged; open: boolean; onOpen(): void; onCorrect(): void; onApprove(): void }) {
  const { s, open, onOpen, onCorrect } = props;
  // What has just been unticked stays, so that it can be ticked again.
  const [seen] = useState(new Set<string>());
  const corrected = (name: string) => s.corrections?.some((c) => c.fields[2] === name);
  for (const v of verbsOf(s)) if (v.suggested || v.score >= DOUBTFUL || corrected(v.name)) seen.add(v.key + v.name);
  const verbs = verbsOf(s).filter((v) => seen.has(v.key + v.name));
  const [sure, right] = [certainty(s), isApproved(s)];
  return (
    <div class={`asset ${open ? "current" : ""}`}>
      <button type="button" class="item" title={s.name} onClick={onOpen}>
        <Badge glyph={glyphOfSuggestion(s)} />
        <AssetName name={s.name} />
      </button>
      <SenseSelect
        of={s}
        onChoose={(id) => {
          onCorrect();
          return correctSense(s, id);
        }}
      />
      <div class="chips verbs">
        {verbs.map((verb) => (
          <VerbTick key={verb.key + verb.name} s={s} verb={verb} look={`pill ${verb.key}`} onTick={onCorrect} />
        ))}
        {verbs.length === 0 && <span class="muted">{s.concept ? "nothing" : "choose what it is"}</span>}
      </div>
      <div class="standing">
        <span class="row tight">
          <Meter label={`${percent(sure)} certain`} share={sure} tone={sure < 0.5 ? "bad" : sure < 0.75 ? "doubtful" : "good"} />
          <small class="figure">{percent(sure)}</small>
        </span>
        <Marks s={s} />
      </div>
      <span class="row tight approval">
        <Button
          icon={Check}
          title={`${s.name} is right`}
          pressed={right}
          onClick={() => {
            props.onApprove();
            return approve(s, !right);
          }}
        />
        <Button icon={Info} title={`Reasons for ${s.name}`} pressed={open} onClick={onOpen} />
      </span>
    </div>
  );
}

const kinds: [string, string][] = [
  ["", "Any kind"],
  ["object", "Objects"],
  ["character", "Characters"],
  ["unknown", "Unknown"],
];

const stages = {
  "Any state": () => true,
  "To review": (s: Judged) => !isReviewed(s),
  "Marked right": isApproved,
  Corrected: (s: Judged) => !!s.corrections,
  "With exceptions": (s: Judged) => exceptionsTo(s).length > 0,
};

/** Judges the whole list, a batch at a time and those with no suggestion first, so that counts and filters are right. */
function useJudging(names: string[]) {
  useEffect(() => {
    let current = true;
    const known = suggestions.peek();
    const all = [...names.filter((name) => !known.has(name)), ...names.filter((name) => known.has(name))];
    (async () => {
      for (let i = 0; current && i < all.length; i += BATCH) {
        await refresh(all.slice(i, i + BATCH));
        if (judgingFailure.peek()) break;
      }
    })();
    return () => {
      current = false;
    };
  }, [names, basis.value]);
}

function Status({ known, shown }: { known: Judged[]; shown: number }) {
  const all = assetNames.value.length;
  const reviewed = known.filter(isReviewed).length;
  if (judgingFailure.value) {
    return (
      <output class="finding grow">
        Can't judge the assets: {judgingFailure.value}{" "}
        <Button look="link" onClick={invalidate}>
          Try again
        </Button>
      </output>
    );
  }
  return (
    <output class="row muted grow">
      {known.length < all
        ? `Judging ${count(all, "asset")}… ${percent(known.length / all)}`
        : `${count(shown, "asset")}, the least certain first`}
      <span class="row tight reviewed">
        <Meter label="Reviewed" share={reviewed / all} tone="good" />
        {reviewed.toLocaleString("en")} of {all.toLocaleString("en")} reviewed
      </span>
    </output>
  );
}

export function AssetsView() {
  const search = useSignal("");
  const kind = useSignal("");
  const stage = useSignal<keyof typeof stages>("Any state");
  const folder = useSignal("");
  // A row that is being corrected stays under the pointer, until it is marked right or another state is chosen.
  const held = useSignal(new Set<string>());
  const hold = (name: string) => () => {
    held.value = new Set(held.value).add(name);
  };
  const release = (name: string) => () => {
    held.value = held.value.difference(new Set([name]));
  };
  const [panel, setPanel] = useState<{ asset: string } | "corrections">();
  useJudging(assetNames.value);
  const folders = useComputed(() => [...new Set(assetNames.value.map(folderOf))].filter((f) => f).sort()).value;
  const known = useComputed(() =>
    assetNames.value
      .flatMap((name) => suggestions.value.get(name) ?? [])
      .sort((a, b) => (firstCertainty.get(a.name) ?? 0) - (firstCertainty.get(b.name) ?? 0)),
  );
  const rows = useComputed(() =>
    known.value.filter((s) => {
      const words = () => [s.name, s.concept?.id, ...verbsOf(s).flatMap((v) => (v.suggested ? v.name : []))].join(" ");
      const inFolder = !folder.value || ["/", "\\"].some((slash) => s.name.startsWith(folder.value + slash));
      const inStage = held.value.has(s.name) || stages[stage.value](s);
      return inFolder && inStage && s.kind.startsWith(kind.value) && (!search.value || matches(search.value, words()));
    }),
  ).value;
  const opened = typeof panel === "object" ? known.value.find((s) => s.name === panel.asset) : undefined;
  const close = () => setPanel(undefined);
  if (assetNames.value.length === 0) {
    return (
      <Empty icon={Images} title="No assets yet">
        <p>Bring the names of your models, and kbd suggests what each is good for.</p>
        <AddButtons />
      </Empty>
    );
  }
  return (
    <>
      <section class="panel main assets">
        <header class="stack">
          <div class="row wrap">
            <SearchBox
              label="Search assets"
              value={search.value}
              onInput={(text) => {
                search.value = text;
              }}
            />
            <Select
              label="Kind"
              value={kind.value}
              options={kinds}
              onCommit={(k) => {
                kind.value = k;
              }}
            />
            <Select
              label="State of review"
              value={stage.value}
              options={Object.keys(stages).map((name) => [name, name])}
              onCommit={(name) => {
                stage.value = name as keyof typeof stages;
                held.value = new Set();
              }}
            />
            {(folders.length > 0 || folder.value) && (
              <Select
                label="Folder"
                value={folder.value}
                options={[["", "All folders"], ...folders.map((f): [string, string] => [f, f])]}
                onCommit={(f) => {
                  folder.value = f;
                }}
              />
            )}
            <AddButtons />
          </div>
          <div class="row wrap">
            <Status known={known.value} shown={rows.length} />
            <Button
              icon={PencilLine}
              look="quiet"
              pressed={panel === "corrections"}
              onClick={() => setPanel(panel === "corrections" ? undefined : "corrections")}
            >
              Corrections: {worldKeepsCorrections() ? "this world's" : "the server's"}
              <span class="note">{linesInForce().length}</span>
            </Button>
          </div>
        </header>
        <div class="asset heading" aria-hidden="true">
          <span>Asset</span>
          <span>Concept</span>
          <span class="verbs">Affords, or wants to</span>
          <span>Certainty</span>
          <span>Right</span>
        </div>
        <Rows
          label="Assets"
          items={rows}
          height={ROW_HEIGHT}
          keyOf={(s) => s.name}
          onShow={(shown) => lookUp(shown.map((s) => s.name))}
          row={(s) => (
            <AssetRow
              s={s}
              open={s === opened}
              onOpen={() => setPanel(s === opened ? undefined : { asset: s.name })}
              onCorrect={hold(s.name)}
              onApprove={release(s.name)}
            />
          )}
        />
      </section>
      {opened && <Reasons key={opened.name} s={opened} onTick={hold(opened.name)} onClose={close} />}
      {panel === "corrections" && <CorrectionsPanel onClose={close} />}
    </>
  );
}
