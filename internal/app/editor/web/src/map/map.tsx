import { Maximize, ZoomIn, ZoomOut } from "lucide";
import type { TargetedPointerEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { selection } from "../state/ui";
import { Button, useSize } from "../ui/controls";
import { Icon } from "../ui/icon";
import { camera, fitting, gridStep, showing, snap, wanted, zoomed } from "./camera";
import type { Glyph } from "./glyph";
import { type Mover, useMoves } from "./moves";
import { type DrawnRoom, Passage, placeNames, RoomName, RoomShape } from "./rooms";
import { type Box, boxAround, corners, distance, distanceTo, type Point, type Scene } from "./scene";
import { boxOf, DENSE_FROM, Dots, type Drawn, MAX_DETAILED, placeLabels, radiusOf, TokenShape, TokenText } from "./tokens";

/** A line through some instances: a relation, or the way that a plan leads. */
export interface Link {
  ids: string[];
  label?: string;
}

interface Props {
  scene: Scene;
  links: Link[];
  live?: boolean;
  /** What a click puts down, in place of selecting. */
  brush?: { glyph: Glyph; put(at: Point, again: boolean): void };
  /** What dragging out a rectangle makes, in place of panning. */
  onBox?(box: Box): void;
  /** Lets things be moved. */
  mover?: Mover;
}

interface Gesture {
  kind: "pan" | "move" | "box";
  from: Point;
  id?: string;
  dragged: boolean;
}

const arrows: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

function choose(id: string, add: boolean) {
  const all = selection.value;
  selection.value = !add ? [id] : all.includes(id) ? all.filter((other) => other !== id) : [...all, id];
}

export function LevelMap({ scene, links, live, brush, onBox, mover }: Props) {
  const { ref, width, height } = useSize<HTMLDivElement>();
  const gesture = useRef<Gesture | undefined>(undefined);
  const moves = useMoves(mover);
  const [box, setBox] = useState<Box>();
  const [pointer, setPointer] = useState<Point>();
  const view = camera.value ?? fitting(scene, width, height);
  useLayoutEffect(() => {
    if (width > 0) camera.value ??= view;
  });

  const pointOf = (e: MouseEvent): Point => {
    const frame = ref.current?.getBoundingClientRect() ?? { x: 0, y: 0 };
    const c = camera.value ?? view;
    return { x: c.x + (e.clientX - frame.x - width / 2) / c.scale, y: c.y + (e.clientY - frame.y - height / 2) / c.scale };
  };
  const look = (next: typeof camera.value) => {
    camera.value = next && { ...next, fitted: false };
  };
  useLayoutEffect(() => () => camera.value?.fitted && look(undefined), []);
  useLayoutEffect(() => {
    if (!wanted.value || width === 0) return;
    look(showing(view, wanted.value, width, height));
    wanted.value = undefined;
  }, [wanted.value, width]);

  const press = (e: TargetedPointerEvent<SVGSVGElement>) => {
    if (e.button === 2) return;
    moves.flush();
    const from = pointOf(e);
    const hit = (e.target as Element).closest("[data-id]")?.getAttribute("data-id");
    const id = hit ?? scene.tokens.findLast((t) => distance(t, from) * view.scale < 6)?.id;
    const plain = e.button === 0 && !brush;
    const kind = plain && (onBox || (e.shiftKey && !id)) ? "box" : plain && id && mover ? "move" : "pan";
    if (plain && id && !onBox && (e.shiftKey || !selection.value.includes(id))) choose(id, e.shiftKey);
    gesture.current = { kind, from, id, dragged: e.button !== 0 };
    e.currentTarget.setPointerCapture(e.pointerId);
  };
  const travel = (e: PointerEvent) => {
    const [g, at] = [gesture.current, pointOf(e)];
    if (brush) setPointer(snap(at));
    if (!g || (!g.dragged && distance(g.from, at) * view.scale < 4)) return;
    g.dragged = true;
    const [by, c] = [{ x: at.x - g.from.x, y: at.y - g.from.y }, camera.value ?? view];
    if (g.kind === "pan") look({ ...c, x: c.x - by.x, y: c.y - by.y });
    else if (g.kind === "box") setBox(boxAround([g.from, at].map((p) => (onBox ? snap(p, 0.5) : p))));
    else moves.drag(selection.value, snap(by));
  };
  const release = (e: PointerEvent) => {
    const g = gesture.current;
    gesture.current = undefined;
    setBox(undefined);
    if (!g) return;
    const at = pointOf(e);
    if (!g.dragged) {
      if (brush) brush.put(snap(g.from), e.shiftKey);
      else if (!e.shiftKey) selection.value = g.id ? [g.id] : [];
    } else if (g.kind === "move") {
      moves.drop(selection.value, snap({ x: at.x - g.from.x, y: at.y - g.from.y }));
    } else if (g.kind === "box" && onBox) {
      onBox(boxAround([g.from, at].map((p) => snap(p, 0.5))));
    } else if (g.kind === "box") {
      const area = boxAround([g.from, at]);
      const inside = (p: Point) => distanceTo(area, p) === 0;
      const rooms = scene.rooms.filter((r) => (!r.zone || r.wall) && corners(r).every(inside));
      selection.value = [...scene.tokens.filter(inside), ...rooms].map((t) => t.id);
    }
  };
  const abandon = () => {
    gesture.current = undefined;
    setBox(undefined);
    moves.drop([]);
  };
  const wheel = (e: WheelEvent) => {
    e.preventDefault();
    const pixels = e.deltaY * (e.deltaMode === 0 ? 1 : 30);
    look(zoomed(camera.value ?? view, Math.exp(-pixels * (e.ctrlKey ? 0.01 : 0.0015)), pointOf(e)));
  };
  const key = (e: KeyboardEvent) => {
    const arrow = arrows[e.key];
    if (!arrow && e.key !== "Shift") moves.flush();
    if (e.ctrlKey || e.metaKey || e.altKey) return;
    const step = e.shiftKey ? 0.1 : 0.5;
    if (arrow && mover && !brush && !onBox && selection.value.length > 0) {
      moves.nudge(selection.value, { x: arrow.x * step, y: arrow.y * step });
    } else if (arrow) {
      setPointer(undefined);
      const pixels = (step * 60) / view.scale;
      look({ ...view, x: view.x + arrow.x * pixels, y: view.y + arrow.y * pixels });
    } else if (e.key === "+" || e.key === "=" || e.key === "-") look(zoomed(view, e.key === "-" ? 0.8 : 1.25));
    else if (e.key === "f") look(undefined);
    else if (e.key === "Enter" && brush) brush.put(pointer ?? snap(view), e.shiftKey);
    else if (e.key === "Enter" && onBox) onBox(boxAround([snap(view, 0.5)], 3));
    else return;
    e.preventDefault();
  };

  // Pixels are counted from the world's origin, and one transform pans them all.
  const shift = { x: width / 2 - view.x * view.scale, y: height / 2 - view.y * view.scale };
  const pixels = (p: Point, id = ""): Point => {
    const at = moves.shown(p, id);
    return { x: at.x * view.scale, y: at.y * view.scale };
  };
  // From far off, things are drawn smaller, and piles closer.
  const dense = scene.tokens.length > DENSE_FROM;
  const spread = dense ? Math.min(1, view.scale / 60) : Math.max(0.4, Math.min(1, view.scale / 20));
  const all = scene.tokens.map((token): Drawn => {
    const { x, y } = pixels(token, token.id);
    return { token, x: x + token.offset.x * spread, y: y + token.offset.y * spread, radius: radiusOf(token, view.scale, dense) };
  });
  const screen = { x: -shift.x, y: -shift.y, width, height };
  const inView = all.filter((d) => distanceTo(screen, d) < 80);
  const crowded = inView.length > MAX_DETAILED;
  const chosen = new Set(selection.value);
  const detailed = crowded ? inView.filter((d) => chosen.has(d.token.id)).slice(0, MAX_DETAILED) : inView;
  const cell = gridStep(view) * view.scale;
  const ghost = pixels(pointer ?? snap(view));
  const rect = (b: Box, id?: string) => ({ ...pixels(b, id), width: b.width * view.scale, height: b.height * view.scale });
  const related = new Set(scene.tokens.flatMap((t) => (chosen.has(t.id) ? t.rooms : [])));
  const rooms = scene.rooms.map(
    (room): DrawnRoom => ({
      room,
      ...rect(room, room.id),
      mark: chosen.has(room.id) ? "chosen" : related.has(room.id) ? "related" : undefined,
    }),
  );
  // Names keep clear of the toolbar, and of all that stands still.
  const still = detailed.filter((d) => !live || (d.token.shape !== "character" && !d.token.held));
  placeNames(rooms, { ...screen, y: screen.y + 56, height: height - 56 }, still.map(boxOf));
  placeLabels(
    detailed,
    selection.value,
    rooms.flatMap((r) => r.name ?? []),
  );
  const passages = all
    .filter((d) => d.token.shape === "door")
    .flatMap((from) => rooms.filter((to) => from.token.rooms.includes(to.room.id)).map((to) => ({ from, to })));

  return (
    <div ref={ref} class={`map ${live ? "live" : ""} ${brush || onBox ? "drawing" : ""}`}>
      <svg
        role="application"
        aria-label="Map"
        tabindex={0}
        onPointerDown={press}
        onPointerMove={travel}
        onPointerUp={release}
        onPointerCancel={abandon}
        onPointerLeave={() => setPointer(undefined)}
        onWheel={wheel}
        onKeyDown={key}
      >
        <pattern id="grid" x={shift.x} y={shift.y} width={cell} height={cell} patternUnits="userSpaceOnUse">
          <path class="grid" d={`M0 ${cell}V0H${cell}`} />
        </pattern>
        <rect width="100%" height="100%" fill="url(#grid)" />
        <g transform={`translate(${shift.x} ${shift.y})`}>
          {rooms.map((r) => (
            <RoomShape key={r.room.id} drawn={r} />
          ))}
          {passages.map((p) => (
            <Passage key={`${p.from.token.id} ${p.to.room.id}`} {...p} metre={view.scale} />
          ))}
          {links.map((link) => {
            const stops = link.ids.flatMap((id) => all.find((d) => d.token.id === id) ?? []);
            const [a, b] = stops;
            return (
              <g key={`${link.ids} ${link.label}`} class="link">
                <polyline points={stops.map((d) => `${d.x},${d.y}`).join(" ")} />
                {a && b && link.label && (
                  <text x={(a.x + b.x) / 2} y={(a.y + b.y) / 2 - 5}>
                    {link.label}
                  </text>
                )}
              </g>
            );
          })}
          {crowded && <Dots drawn={inView} />}
          {detailed.map((d) => (
            <TokenShape
              key={d.token.id}
              drawn={d}
              selected={chosen.has(d.token.id)}
              onChoose={(add) => choose(d.token.id, add)}
            />
          ))}
          <g>
            {detailed.map((d) => (
              <TokenText key={d.token.id} drawn={d} />
            ))}
          </g>
          <g>
            {rooms.map((r) => (
              <RoomName key={r.room.id} drawn={r} onChoose={(add) => choose(r.room.id, add)} />
            ))}
          </g>
          {box && <rect class="marquee" {...rect(box)} />}
          {brush && (
            <g class={`token ghost ${brush.glyph.tone}`} transform={`translate(${ghost.x} ${ghost.y})`}>
              <circle class="body" r={15} />
              <Icon of={brush.glyph.icon} size={18} x={-9} y={-9} />
            </g>
          )}
        </g>
      </svg>
      <div class="ruler" style={{ width: `${cell}px` }}>
        {gridStep(view)} m
      </div>
      <div class="toolbar zoom">
        <Button icon={ZoomOut} title="Zoom out (-)" onClick={() => look(zoomed(view, 0.7))} />
        <Button icon={ZoomIn} title="Zoom in (+)" onClick={() => look(zoomed(view, 1 / 0.7))} />
        <Button icon={Maximize} title="Show everything (F)" onClick={() => look(undefined)} />
      </div>
    </div>
  );
}
