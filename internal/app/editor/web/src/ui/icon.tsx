import type { IconNode } from "lucide";
import { h } from "preact";

export function Icon({ of, size = 16, x, y }: { of: IconNode; size?: number; x?: number; y?: number }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" width={size} height={size} x={x} y={y} aria-hidden="true">
      {of.map(([tag, attributes]) => h(tag, attributes as object))}
    </svg>
  );
}
