import { useState } from "preact/hooks";
import type { Curve } from "../types";
import { rounded } from "../words";
import { useSize } from "./controls";

const PAD = { left: 44, right: 14, top: 10, bottom: 22 };

/** Round numbers that span from low to high. */
function ticks(low: number, high: number, about: number): number[] {
  const [from, to] = low === high ? [low - 1, high + 1] : [low, high];
  const rough = (to - from) / about;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((n) => n * power >= rough) ?? 10);
  const first = Math.floor(from / step);
  return Array.from({ length: Math.ceil(to / step) - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

function range(curves: Curve[], axis: 0 | 1): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const point of curves.flatMap((c) => c.points)) [low, high] = [Math.min(low, point[axis]), Math.max(high, point[axis])];
  return low > high ? [0, 1] : [low, high];
}

/** A line chart. Pointing at it reads the values off. With `levels`, y is an index among those names. */
export function Chart(props: { label: string; curves: Curve[]; xUnit: string; levels?: string[] }) {
  const { curves, levels } = props;
  const { ref, width, height } = useSize<HTMLDivElement>();
  const [pointer, setPointer] = useState<number>();
  const [x0, end] = range(curves, 0);
  const x1 = end > x0 ? end : x0 + 1;
  const ys = levels?.map((_, i) => i) ?? ticks(...range(curves, 1), 4);
  const [y0, y1] = [ys[0] ?? 0, ys.at(-1) ?? 1];
  const span = width - PAD.left - PAD.right;
  const px = (x: number) => PAD.left + ((x - x0) / (x1 - x0)) * span;
  const py = (y: number) => height - PAD.bottom - ((y - y0) / (y1 - y0 || 1)) * (height - PAD.top - PAD.bottom);
  const at = pointer === undefined ? undefined : Math.max(x0, Math.min(x1, x0 + ((pointer - PAD.left) / span) * (x1 - x0)));
  const name = (y: number) => levels?.[y] ?? y.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 4 });
  return (
    <figure class="chart">
      <div ref={ref} onPointerMove={(e) => setPointer(e.offsetX)} onPointerLeave={() => setPointer(undefined)}>
        {width > 0 && (
          <svg role="img" aria-label={props.label} width={width} height={height}>
            {ys.map((y) => (
              <g key={y}>
                <line x1={PAD.left} x2={width - PAD.right} y1={py(y)} y2={py(y)} />
                <text x={PAD.left - 6} y={py(y) + 4} text-anchor="end">
                  {name(y)}
                </text>
              </g>
            ))}
            {ticks(x0, x1, Math.max(2, span / 60))
              .filter((x) => x >= x0 && x <= x1)
              .map((x) => (
                <text key={x} x={px(x)} y={height - 5} text-anchor="middle">
                  {x} {props.xUnit}
                </text>
              ))}
            {curves.map((c, i) => (
              <polyline
                key={c.label}
                class={`series-${i % 4}`}
                points={c.points.map(([x, y]) => `${px(x)},${py(y)}`).join(" ")}
              />
            ))}
            {at !== undefined && <line class="cursor" x1={px(at)} x2={px(at)} y1={PAD.top} y2={height - PAD.bottom} />}
          </svg>
        )}
      </div>
      <figcaption>
        {curves.map((c, i) => {
          const point = at === undefined ? undefined : c.points.findLast(([x]) => x <= at);
          return (
            <span key={c.label} class={`series-${i % 4}`}>
              {c.label ?? props.label} {point && <b>{name(point[1])}</b>}
            </span>
          );
        })}
        {at !== undefined && `at ${rounded(at)} ${props.xUnit}`}
      </figcaption>
    </figure>
  );
}
