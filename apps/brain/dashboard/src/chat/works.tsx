import { Download } from 'lucide-preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ChatReply, Drawing } from '../../../src/api.ts';
import { count } from '../format.ts';

const FRAME_PIXELS = { least: 160, most: 640 };

const dataUrl = (type: string, text: string) => `data:${type};charset=utf-8,${encodeURIComponent(text)}`;

export function Save({ name, type, text }: { name: string; type: string; text: string }) {
  return (
    <a
      class="button icon"
      href={dataUrl(type, text)}
      download={name}
      aria-label={`Save ${name}`}
      title={`Save ${name}`}
    >
      <Download />
    </a>
  );
}

export function Built({ template, document: page }: NonNullable<ChatReply['component']>) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [height, setHeight] = useState(FRAME_PIXELS.least);
  const filled = useRef(false);
  useLayoutEffect(() => {
    const onHeight = ({ source, data }: MessageEvent) => {
      if (source !== frame.current?.contentWindow || !Number.isFinite(data)) return;
      setHeight(Math.min(Math.max(data, FRAME_PIXELS.least), FRAME_PIXELS.most));
    };
    addEventListener('message', onHeight);
    return () => removeEventListener('message', onHeight);
  }, []);
  const fill = () => {
    if (!filled.current) frame.current?.contentWindow?.postMessage(page, '*');
    filled.current = true;
  };
  return (
    <iframe
      ref={frame}
      class="work"
      title={template}
      src="frame.html"
      sandbox="allow-scripts allow-forms"
      height={height}
      onLoad={fill}
    />
  );
}

/** An SVG runs no script when it is shown as an image. */
export function Drawn({ svg, strokes }: Drawing) {
  return (
    <img class="work drawing" src={dataUrl('image/svg+xml', svg)} alt={`A drawing of ${count(strokes, 'stroke')}`} />
  );
}
