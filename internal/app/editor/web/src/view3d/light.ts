// The sun, the sky and the flames, by the hour.

import { Color, DirectionalLight, HemisphereLight, MathUtils, PointLight, type Scene, Vector3 } from "three";

/** The hour of a world that has no day. */
const USUAL_HOUR = 11;
/** Each lamp costs time in every pixel, so only those nearest to the middle of the view shine. */
const LAMPS = 8;
/** Flames that are nearer to each other than so many metres share a lamp. */
const LAMP_SPACING = 3.5;

// Nights are light enough to work by.
const night = { sky: "#141a30", ambient: "#8590c0", sun: "#56638f", lamps: 1 };
const twilight = { sky: "#d99a78", ambient: "#c4b0b4", sun: "#f0a468", lamps: 0.6 };
const day = { sky: "#bcd6ec", ambient: "#e8eefa", sun: "#fff3de", lamps: 0.15 };
const hours: [number, typeof day][] = [
  [0, night],
  [5, night],
  [6.2, twilight],
  [7.5, day],
  [17, day],
  [19, twilight],
  [20.5, night],
  [24, night],
];

export class Light {
  private readonly sky = new Color();
  private readonly ambient = new HemisphereLight(undefined, undefined, 2.1);
  private readonly sun = new DirectionalLight(undefined, 2.2);
  private readonly lamps = Array.from({ length: LAMPS }, () => new PointLight("#ffb35c", 0, 6, 0));

  constructor(scene: Scene) {
    scene.background = this.sky;
    scene.add(this.ambient, this.sun, this.sun.target, ...this.lamps);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.set(2048, 2048);
    this.sun.shadow.intensity = 0.9;
    this.sun.shadow.bias = -0.0004;
  }

  /** Lights what lies within `reach` of the centre. */
  update(hour = USUAL_HOUR, centre: Vector3, reach: number, flames: Vector3[]) {
    const next = Math.max(
      1,
      hours.findIndex(([from]) => from > hour),
    );
    const [[from, before] = [0, day], [to, after] = [24, day]] = hours.slice(next - 1);
    const share = (hour - from) / (to - from);
    const mixed = (key: "sky" | "ambient" | "sun") => new Color(before[key]).lerp(new Color(after[key]), share);
    this.sky.copy(mixed("sky"));
    this.ambient.color = mixed("ambient");
    this.ambient.groundColor = mixed("ambient").multiplyScalar(0.55);
    this.sun.color = mixed("sun");
    // The sun crosses from east to west by day, and the moon goes back by night. Both stay high enough to reach into rooms.
    const east = Math.sin(((13 - hour) / 24) * 2 * Math.PI);
    this.sun.target.position.copy(centre);
    this.sun.position.copy(new Vector3(east * 1.1, 1.25, 0.6).setLength(2 * reach).add(centre));
    const { shadow } = this.sun;
    Object.assign(shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      far: 4 * reach,
    }).updateProjectionMatrix();
    shadow.normalBias = reach / 500;
    const nearest: Vector3[] = [];
    for (const flame of flames.toSorted((a, b) => a.distanceToSquared(centre) - b.distanceToSquared(centre)))
      if (nearest.length < LAMPS && nearest.every((other) => other.distanceTo(flame) > LAMP_SPACING)) nearest.push(flame);
    for (const [i, lamp] of this.lamps.entries()) {
      lamp.visible = flames.length > 0;
      lamp.position.copy(nearest[i] ?? centre);
      lamp.intensity = nearest[i] ? 1.8 * MathUtils.lerp(before.lamps, after.lamps, share) : 0;
    }
  }
}
