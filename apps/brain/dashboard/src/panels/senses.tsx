import { Camera, Mic } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { send } from '../chat/transcript.ts';
import { label, percent } from '../format.ts';
import { Section } from '../parts.tsx';
import { camera } from '../senses/camera.ts';
import { loudness, microphone } from '../senses/microphone.ts';
import type { Sense } from '../senses/sense.ts';
import { attempt } from '../server/client.ts';
import { narrow } from '../view.ts';

function Lesson({ sense, prompt }: { sense: Sense; prompt: string }) {
  const [taught, setTaught] = useState('');
  const field = useRef<HTMLInputElement>(null);
  const submit = async (event: Event) => {
    event.preventDefault();
    const name = field.current?.value.trim() ?? '';
    setTaught('');
    if (await attempt(() => sense.teach(name))) setTaught(`Learned “${name}”.`);
  };
  return (
    <form class="inline" onSubmit={submit}>
      <input ref={field} type="text" required aria-label={prompt} placeholder={prompt} />
      <button type="submit">Teach</button>
      <output class="note">{taught}</output>
    </form>
  );
}

interface DeviceProps {
  sense: Sense;
  note: string;
  verb: string;
  prompt: string;
  children: ComponentChildren;
}

function Device({ sense, note, verb, prompt, children }: DeviceProps) {
  const isOn = sense.stream.value !== null;
  const recognition = sense.recognition.value;
  const toggle = (
    <button type="button" onClick={() => (isOn ? sense.stop() : sense.start())}>
      {isOn ? 'Turn off' : 'Turn on'}
    </button>
  );
  return (
    <Section title={label(sense.device)} note={note} action={toggle}>
      <div class="monitor">{children}</div>
      <div role="alert">{sense.error.value && <p class="bad">{sense.error.value}</p>}</div>
      {isOn && (
        <>
          <p class="verdict">
            {!recognition && 'Nothing has come yet.'}
            {recognition?.label === null && `It ${verb} nothing that it knows.`}
            {recognition?.label && `It ${verb} “${recognition.label}” (${percent(recognition.confidence)}).`}
          </p>
          <Lesson sense={sense} prompt={prompt} />
        </>
      )}
    </Section>
  );
}

function Picture({ stream }: { stream: MediaStream }) {
  const video = useRef<HTMLVideoElement>(null);
  useEffect(() => {
    if (video.current) video.current.srcObject = stream;
  }, [stream]);
  const draw = () => {
    send('Draw what you see');
    if (narrow.value) location.hash = 'chat';
  };
  return (
    <>
      <video ref={video} autoPlay muted playsInline aria-label="What the camera sees" />
      <button type="button" onClick={draw}>
        Draw this
      </button>
    </>
  );
}

const Loudness = () => <meter aria-label="Loudness" value={Math.sqrt(loudness.value)} />;

export function SensesPanel() {
  return (
    <>
      <div class="pair">
        <Device sense={camera} note="One small picture a second" verb="sees" prompt="Name what it sees">
          {camera.stream.value ? <Picture stream={camera.stream.value} /> : <Camera />}
        </Device>
        <Device sense={microphone} note="One sound at a time" verb="heard" prompt="Name the last sound">
          {microphone.stream.value ? <Loudness /> : <Mic />}
        </Device>
      </div>
      <p class="note">
        Pictures and sounds go to this brain and nowhere else. It tells apart simple shapes and sounds that you have
        named; it does not take dictation.
      </p>
    </>
  );
}
