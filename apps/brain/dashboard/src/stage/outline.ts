/** The brain's glassy surface. It is a drawing that gives the cells a setting: nothing about it is simulated. */
import { BufferAttribute, type BufferGeometry, MathUtils, SphereGeometry, Vector3 } from 'three';

const { lerp, seededRandom, smoothstep } = MathUtils;

const GYRUS_MM = 23;
const WAVES = 24;
const SULCUS_DEPTH_MM = 2.2;

/** Waves of one length in all directions. Their sum is zero along winding lines, as sulci wind. */
function foldField(): (point: Vector3) => number {
  seededRandom(7);
  const waves = Array.from({ length: WAVES }, () => ({
    direction: new Vector3()
      .setFromSphericalCoords(1, Math.acos(2 * seededRandom() - 1), 2 * Math.PI * seededRandom())
      .multiplyScalar((2 * Math.PI) / GYRUS_MM),
    phase: 2 * Math.PI * seededRandom(),
  }));
  return (point) =>
    waves.reduce((sum, { direction, phase }) => sum + Math.sin(direction.dot(point) + phase), 0) / Math.sqrt(WAVES);
}

/** Bends a unit sphere by `shape` into MNI millimetres, and sinks a groove wherever `fold` is zero. */
function surface(segments: number, shape: (unit: Vector3) => Vector3, fold: (point: Vector3) => number) {
  const geometry = new SphereGeometry(1, segments, segments);
  const { position } = geometry.attributes;
  const folds = new Float32Array(position.count);
  for (let i = 0; i < position.count; i++) {
    const unit = new Vector3().fromBufferAttribute(position, i);
    const point = shape(unit);
    folds[i] = fold(point);
    point.addScaledVector(unit, -SULCUS_DEPTH_MM * Math.exp(-4 * folds[i] ** 2));
    position.setXYZ(i, point.x, point.y, point.z);
  }
  geometry.setAttribute('fold', new BufferAttribute(folds, 1));
  geometry.computeVertexNormals();
  return geometry;
}

/** How far down the cerebrum reaches: least above the cerebellum and the eyes, most in the temporal lobes. */
function underside(x: number, y: number): number {
  const temporal = smoothstep(y, -72, -4) * (1 - smoothstep(y, 16, 28)) * smoothstep(Math.abs(x), 6, 30);
  return lerp(lerp(-21, -31, smoothstep(y, -40, 20)), -50, temporal);
}

function hemisphere(side: 1 | -1) {
  return ({ x: across, y: along, z: up }: Vector3) => {
    // The wall that faces the other hemisphere is nearly flat.
    const outward = side * across;
    const width = Math.sqrt(Math.max(0, 1 - along * along)) ** 0.5;
    const x = side * (1 + 13 * width + outward * (outward > 0 ? 70 - 14 * width : 13 * width));
    const y = -18 + 88 * along;
    const flatBelow = (2.2 * up) / (1 - 1.2 * up);
    return new Vector3(x * (1 - 0.06 * along), y, 6 + (up > 0 ? 70 * up : flatBelow * (6 - underside(x, y))));
  };
}

export function outline(): BufferGeometry[] {
  const gyri = foldField();
  const cerebellum = ({ x, y, z }: Vector3) => new Vector3(50 * x, -62 + 28 * y, -36 + 19 * z);
  const folia = ({ y, z }: Vector3) => 1.5 * Math.sin(11 * Math.atan2(z + 33, -y - 18));
  const stem = ({ x, y, z }: Vector3) =>
    new Vector3(13 * x, -30 + 12 * y + 8 * z, -42 + 28 * Math.sin((z * Math.PI) / 2));
  return [
    surface(150, hemisphere(1), gyri),
    surface(150, hemisphere(-1), gyri),
    surface(72, cerebellum, folia),
    surface(24, stem, () => 1),
  ];
}
