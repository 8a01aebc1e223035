// Moves that the map shows before the file has them.

import { useRef, useState } from "preact/hooks";
import type { Point } from "./scene";

export interface Mover {
  /** The things, with what goes along with them. */
  carried(ids: string[]): Set<string>;
  move(ids: string[], by: Point | Promise<Point>): Promise<unknown>;
}

interface Move {
  carried: Set<string>;
  by: Point;
}

/** Arrow keys that follow each other within so many milliseconds make one edit. */
const KEY_PAUSE = 350;

const sum = (a: Point, b: Point) => ({ x: a.x + b.x, y: a.y + b.y });

export function useMoves(mover?: Mover) {
  const moves = useRef(new Set<Move>()).current;
  const dragged = useRef<Move | undefined>(undefined);
  const keyed = useRef<{ ids: string[]; move: Move; timer?: number; send(): void } | undefined>(undefined);
  const [, setVersion] = useState(0);
  const redraw = () => setVersion((n) => n + 1);
  const begin = (ids: string[]) => {
    const move = { carried: mover?.carried(ids) ?? new Set<string>(), by: { x: 0, y: 0 } };
    moves.add(move);
    return move;
  };
  const end = (move?: Move) => {
    if (move) moves.delete(move);
    redraw();
  };
  return {
    /** Where a thing is to be drawn. */
    shown: (p: Point, id: string): Point => [...moves].reduce((at, m) => (m.carried.has(id) ? sum(at, m.by) : at), p),
    drag(ids: string[], by: Point) {
      keyed.current?.send();
      dragged.current ??= begin(ids);
      dragged.current.by = by;
      redraw();
    },
    /** Ends a drag. With no distance, it is called off. */
    drop(ids: string[], by?: Point) {
      const move = dragged.current;
      dragged.current = undefined;
      if (by && (by.x || by.y)) mover?.move(ids, by).then(() => end(move));
      else end(move);
    },
    nudge(ids: string[], by: Point) {
      if (keyed.current?.ids !== ids) {
        keyed.current?.send();
        const move = begin(ids);
        const total = new Promise<Point>((resolve) => {
          const send = () => {
            clearTimeout(keyed.current?.timer);
            keyed.current = undefined;
            resolve(move.by);
          };
          keyed.current = { ids, move, send };
        });
        mover?.move(ids, total).then(() => end(move));
      }
      const run = keyed.current;
      if (!run) return;
      run.move.by = sum(run.move.by, by);
      clearTimeout(run.timer);
      run.timer = window.setTimeout(run.send, KEY_PAUSE);
      redraw();
    },
    /** Ends a run of arrow keys at once. */
    flush: () => keyed.current?.send(),
  };
}
