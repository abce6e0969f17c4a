import {
  AdditiveBlending,
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  LinearSRGBColorSpace,
  Mesh,
  PerspectiveCamera,
  Points,
  Scene,
  ShaderMaterial,
  Vector3,
  WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Anatomy } from '../../../src/api.ts';
import { outline } from './outline.ts';

const CENTRE_MM = new Vector3(0, -18, 4);
const DISTANCE_MM = 430;
/** The view is at least this tall and wide. */
const VIEW_MM = { height: 172, width: 210 };
const CELL_MM = 7;
/** The share of a cell's glow that is left one event later. */
const AFTERGLOW = 0.62;
const MAX_PIXEL_RATIO = 2;

const surfaceMaterial = () =>
  new ShaderMaterial({
    vertexShader: `
      attribute float fold;
      varying float vFold;
      varying vec3 vNormal;
      void main() {
        vFold = fold;
        vNormal = normalMatrix * normal;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: `
      varying float vFold;
      varying vec3 vNormal;
      void main() {
        vec3 normal = normalize(vNormal);
        float rim = pow(1.0 - abs(normal.z), 2.0);
        float light = max(0.0, dot(normal, vec3(-0.35, 0.75, 0.55)));
        float gyrus = mix(0.3, 1.0, smoothstep(0.0, 0.4, abs(vFold)));
        vec3 colour = vec3(0.42, 0.47, 0.9) * (0.08 + 0.26 * light * light + 0.42 * rim) * gyrus;
        gl_FragColor = vec4(vec3(0.05, 0.055, 0.1) + colour, 1.0);
      }`,
  });

/** Cells shine through the surface. */
const cellMaterial = () =>
  new ShaderMaterial({
    uniforms: { scale: { value: 1 } },
    vertexColors: true,
    transparent: true,
    depthTest: false,
    blending: AdditiveBlending,
    vertexShader: `
      uniform float scale;
      attribute float glow;
      attribute float weight;
      varying vec4 vColour;
      void main() {
        vec4 seen = modelViewMatrix * vec4(position, 1.0);
        vColour = vec4(mix(color, vec3(1.0), 0.3 * glow), weight * (0.3 + 0.9 * glow));
        gl_PointSize = scale * (0.45 + 0.55 * glow) / -seen.z;
        gl_Position = projectionMatrix * seen;
      }`,
    fragmentShader: `
      varying vec4 vColour;
      void main() {
        float radius = 2.0 * length(gl_PointCoord - 0.5);
        float shine = smoothstep(0.42, 0.18, radius) + 0.35 * pow(max(0.0, 1.0 - radius), 2.0);
        gl_FragColor = vec4(vColour.rgb, vColour.a * shine);
      }`,
  });

/** It draws only when told that something has changed: there is no animation loop. */
export class BrainScene {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  /** The surface changes only when the view does, so it is drawn into a picture that stands behind the cells. */
  private readonly surface = new Scene();
  private readonly backdrop = new WebGLRenderTarget(1, 1, { samples: 4 });
  private isBackdropStale = true;
  private readonly camera = new PerspectiveCamera();
  private readonly cells = new Points(new BufferGeometry(), cellMaterial());
  private readonly controls: OrbitControls;
  private clusters: string[] = [];
  private frame = 0;

  /** Throws if the browser has no WebGL. */
  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, depth: false, powerPreference: 'low-power' });
    // Colours pass through as CSS gives them.
    this.renderer.outputColorSpace = LinearSRGBColorSpace;
    this.surface.background = new Color(getComputedStyle(canvas).backgroundColor).convertLinearToSRGB();
    const material = surfaceMaterial();
    this.surface.add(...outline().map((geometry) => new Mesh(geometry, material)));
    this.scene.background = this.backdrop.texture;
    this.scene.add(this.cells);
    this.cells.frustumCulled = false;

    this.camera.up.set(0, 0, 1);
    this.camera.position.set(-1, 0.3, 0.2).setLength(DISTANCE_MM).add(CENTRE_MM);
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, { enableZoom: false, enablePan: false, target: CENTRE_MM.clone() });
    // The wheel and an upward swipe go on scrolling the page.
    canvas.style.touchAction = 'pan-y';
    this.controls.addEventListener('change', this.redrawAll);
    this.controls.update();
    canvas.addEventListener('webglcontextrestored', this.redrawAll);
    new ResizeObserver(this.resize).observe(canvas);
  }

  place({ cells }: Anatomy, colourOf: (cluster: string) => string): void {
    this.clusters = cells.map(({ cluster }) => cluster);
    const colours = this.clusters.flatMap((cluster) => new Color(colourOf(cluster)).convertLinearToSRGB().toArray());
    const positions = cells.flatMap(({ position }) => position);
    this.cells.geometry.dispose();
    this.cells.geometry = new BufferGeometry()
      .setAttribute('position', new Float32BufferAttribute(positions, 3))
      .setAttribute('color', new Float32BufferAttribute(colours, 3))
      .setAttribute('glow', new Float32BufferAttribute(cells.length, 1))
      .setAttribute('weight', new Float32BufferAttribute(cells.length, 1));
    this.single(null);
  }

  /** Lights the cells that fired in the last of these steps. With no steps, every cell goes dark. */
  light(steps: number[][]): void {
    const { glow } = this.cells.geometry.attributes;
    if (!glow) return;
    const kept = steps.length > 0 ? AFTERGLOW : 0;
    for (let cell = 0; cell < glow.count; cell++) glow.array[cell] *= kept;
    for (const cell of steps.at(-1) ?? []) glow.array[cell] = 1;
    glow.needsUpdate = true;
    this.redraw();
  }

  /** Dims every cluster but one. */
  single(chosen: string | null): void {
    const { weight } = this.cells.geometry.attributes;
    if (!weight) return;
    for (const [cell, cluster] of this.clusters.entries()) {
      // The deep clusters are so dense that their light would add up to white.
      const usual = cluster === 'cortex' ? 1 : cluster === 'cerebellum' ? 0.75 : 0.42;
      weight.array[cell] = chosen && cluster !== chosen ? 0.04 : usual;
    }
    weight.needsUpdate = true;
    this.redraw();
  }

  /** In radians. */
  turn(left: number, up: number): void {
    this.controls.rotateLeft(left);
    this.controls.rotateUp(up);
  }

  private readonly resize = (): void => {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0 || height === 0) return;
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const viewHeight = Math.max(VIEW_MM.height, (VIEW_MM.width * height) / width);
    this.renderer.setDrawingBufferSize(width, height, ratio);
    this.backdrop.setSize(this.canvas.width, this.canvas.height);
    this.camera.aspect = width / height;
    this.camera.fov = (360 / Math.PI) * Math.atan(viewHeight / 2 / DISTANCE_MM);
    this.camera.updateProjectionMatrix();
    this.cells.material.uniforms.scale.value = (CELL_MM * DISTANCE_MM * height * ratio) / viewHeight;
    this.isBackdropStale = true;
    this.draw();
  };

  private draw(): void {
    const { renderer, camera } = this;
    if (this.isBackdropStale) {
      renderer.setRenderTarget(this.backdrop);
      renderer.render(this.surface, camera);
      renderer.setRenderTarget(null);
      this.isBackdropStale = false;
    }
    renderer.render(this.scene, camera);
  }

  private readonly redrawAll = (): void => {
    this.isBackdropStale = true;
    this.redraw();
  };

  private readonly redraw = (): void => {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  };
}
