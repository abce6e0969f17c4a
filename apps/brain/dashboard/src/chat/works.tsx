import { Download } from 'lucide-preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ChatReply, Drawing } from '../../../src/api.ts';
import { count } from '../format.ts';

const FRAME_PIXELS = { least: 160, most: 640 };

const dataUrl = (type: string, text: string) => `data:${type};charset=utf-8,${encodeURIComponent(text)}`;

function Save({ url, name }: { url: string; name: string }) {
  return (
    <figcaption>
      <a class="button quiet" href={url} download={name}>
        <Download />
        Save {name}
      </a>
    </figcaption>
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
    <figure class="work">
      <iframe
        ref={frame}
        title={template}
        src="frame.html"
        sandbox="allow-scripts allow-forms"
        height={height}
        onLoad={fill}
      />
      <Save url={dataUrl('text/html', page)} name={`${template}.html`} />
    </figure>
  );
}

/** An SVG runs no script when it is shown as an image. */
export function Drawn({ svg, strokes }: Drawing) {
  const url = dataUrl('image/svg+xml', svg);
  return (
    <figure class="work">
      <img src={url} alt={`A drawing of ${count(strokes, 'stroke')}`} />
      <Save url={url} name="drawing.svg" />
    </figure>
  );
}
