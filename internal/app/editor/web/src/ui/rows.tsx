import type { ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useSize } from "./controls";

/** Rows beyond each edge are drawn too, so that Tab can reach them and scroll on. */
const MARGIN = 6;

/** A list that draws only the rows in view. */
export function Rows<T>(props: {
  label: string;
  items: T[];
  height: number;
  keyOf(item: T): string;
  row(item: T): ComponentChild;
  onShow?(items: T[]): void;
}) {
  const { ref, height } = useSize<HTMLDivElement>();
  const [top, setTop] = useState(0);
  const inView = Math.ceil(height / props.height);
  const first = Math.max(0, Math.min(Math.floor(top / props.height), props.items.length - inView) - MARGIN);
  const shown = props.items.slice(first, first + inView + 2 * MARGIN);
  useEffect(() => props.onShow?.(shown));
  return (
    <div ref={ref} class="rows" onScroll={(e) => setTop(e.currentTarget.scrollTop)}>
      <ul
        aria-label={props.label}
        style={{ height: `${props.items.length * props.height}px`, paddingTop: `${first * props.height}px` }}
      >
        {shown.map((item, i) => (
          <li
            key={props.keyOf(item)}
            style={{ height: `${props.height}px` }}
            aria-posinset={first + i + 1}
            aria-setsize={props.items.length}
          >
            {props.row(item)}
          </li>
        ))}
      </ul>
    </div>
  );
}
