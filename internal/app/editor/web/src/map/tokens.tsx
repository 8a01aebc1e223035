import { Icon } from "../ui/icon";
import type { Box, Point, Token } from "./scene";

/** With more in view than this, things are dots. */
export const MAX_DETAILED = 400;

export interface Drawn extends Point {
  token: Token;
  radius: number;
  label?: Point & { text: string };
  /** The token's caption, if there is room for it. */
  caption?: string;
}

/** With more things in a level than this, they are drawn nearer to their true size, so that a furnished room can be read. */
export const DENSE_FROM = 100;

export function radiusOf(token: Token, scale: number, dense: boolean): number {
  const least = dense && token.shape !== "character" ? 3.5 : Math.max(6, Math.min(12, scale * 0.7));
  const base = Math.max(least, Math.min(16, scale * 0.25));
  if (token.held) return Math.min(9, base * 0.75);
  if (token.stacked && token.shape === "object") return Math.max(Math.min(8, base), Math.min(15, scale * 0.17));
  return token.shape === "surface"
    ? Math.max(base + 3, scale * (dense ? 0.3 : 0.55))
    : token.shape === "character"
      ? Math.min(base + 4, base * 1.35)
      : base;
}

export const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

function captionBox(text: string, radius: number): Box {
  const width = text.length * 6 + 16;
  return { x: -width / 2, y: -radius - 28, width, height: 20 };
}

export const boxOf = (d: Drawn): Box => ({ x: d.x - d.radius, y: d.y - d.radius, width: 2 * d.radius, height: 2 * d.radius });

/** Gives each token its caption, and a label on whichever side is free. The selected choose first, and always get both. */
export function placeLabels(drawn: Drawn[], selected: string[], reserved: Box[]) {
  const taken = [...reserved, ...drawn.filter((d) => d.token.shape !== "surface").map(boxOf)];
  const rank = (d: Drawn) =>
    selected.includes(d.token.id)
      ? 0
      : d.token.shape === "character"
        ? 1
        : d.token.held
          ? 4
          : d.token.shape === "surface"
            ? 2
            : 3;
  const ranked = drawn.toSorted((a, b) => rank(a) - rank(b));
  // A caption may cover a thing or two, but not another caption, and not a crowd.
  const captions: Box[] = [];
  for (const d of ranked) {
    if (!d.token.caption) continue;
    const own = captionBox(d.token.caption, d.radius);
    const box = { ...own, x: d.x + own.x, y: d.y + own.y };
    const hides = captions.some((other) => overlap(other, box)) || taken.filter((other) => overlap(other, box)).length > 3;
    if (hides && rank(d) > 0) continue;
    captions.push(box);
    d.caption = d.token.caption;
  }
  taken.push(...captions);
  for (const d of ranked) {
    const text = d.token.id.length > 24 ? `${d.token.id.slice(0, 23)}…` : d.token.id;
    const [width, height] = [text.length * 6.2 + 2, 13];
    // What lies on a surface has its label beyond the edge.
    const off = d.token.stacked && d.token.shape === "object" ? d.radius + 8 : d.radius;
    const [across, down] = [off + width / 2 + 4, off + 9];
    const sides = [
      { x: 0, y: down },
      { x: across, y: 0 },
      { x: -across, y: 0 },
      { x: 0, y: -down },
      { x: across - 6, y: -down + 3 },
      { x: across - 6, y: down - 3 },
    ];
    const boxAt = (p: Point) => ({ x: d.x + p.x - width / 2, y: d.y + p.y - height / 2, width, height });
    // A label beyond a neighbour would be read as the neighbour's.
    const reach = (p: Point) => boxAt({ x: p.y === 0 ? p.x - Math.sign(p.x) * (off - d.radius) : p.x, y: p.y });
    const side =
      sides.find((p) => [boxAt(p), reach(p)].every((wanted) => !taken.some((box) => overlap(box, wanted)))) ??
      (rank(d) === 0 ? sides[0] : undefined);
    if (side) {
      taken.push(boxAt(side));
      d.label = { ...side, text };
    }
  }
}

const moved = (p: Point) => ({ transform: `translate(${p.x}px, ${p.y}px)` });

export function TokenShape({ drawn, selected, onChoose }: { drawn: Drawn; selected: boolean; onChoose(add: boolean): void }) {
  const { token, radius: r } = drawn;
  const size = token.shape === "surface" ? Math.min(22, r * 1.1) : r * 1.2;
  const corner = token.shape === "character" || token.held ? r : token.shape === "door" ? 3 : Math.min(8, r * 0.55);
  const choose = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    event.stopPropagation();
    onChoose(event.shiftKey);
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button.
    <g
      class={`token ${token.glyph.tone} is-${token.shape} ${token.faulty ? "faulty" : ""}`}
      style={moved(drawn)}
      data-id={token.id}
      role="button"
      tabindex={0}
      aria-label={token.id}
      aria-pressed={selected}
      onKeyDown={choose}
    >
      <title>{token.id}</title>
      <rect class="halo" x={-r - 4} y={-r - 4} width={2 * r + 8} height={2 * r + 8} rx={corner + 4} />
      <rect class="body" x={-r} y={-r} width={2 * r} height={2 * r} rx={corner} />
      {!(token.stacked && token.shape === "surface") && <Icon of={token.glyph.icon} size={size} x={-size / 2} y={-size / 2} />}
    </g>
  );
}

export function TokenText({ drawn }: { drawn: Drawn }) {
  const { caption, label, radius } = drawn;
  return (
    <g class="token-text" style={moved(drawn)}>
      {label && (
        <text x={label.x} y={label.y + 4}>
          {label.text}
        </text>
      )}
      {caption && (
        <g class="caption">
          <rect {...captionBox(caption, radius)} rx={10} />
          <text y={-radius - 14}>{caption}</text>
        </g>
      )}
    </g>
  );
}

/** A crowd as one path for each colour. */
export function Dots({ drawn }: { drawn: Drawn[] }) {
  return [...Map.groupBy(drawn, (d) => d.token.glyph.tone)].map(([tone, all]) => (
    <path key={tone} class={`dots ${tone}`} d={all.map((d) => `M${d.x | 0} ${d.y | 0}h0`).join("")} />
  ));
}
