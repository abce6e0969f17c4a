import { signal } from '@preact/signals';

const VOICES_WAIT_MS = 1000;

export const speaksReplies = signal(false);

/** Some of a browser's voices send the text to their maker's servers, so only local ones will do. */
async function localVoice(): Promise<SpeechSynthesisVoice> {
  if (speechSynthesis.getVoices().length === 0) {
    await new Promise((resolve) => {
      speechSynthesis.addEventListener('voiceschanged', resolve, { once: true });
      setTimeout(resolve, VOICES_WAIT_MS);
    });
  }
  const voices = speechSynthesis.getVoices().filter(({ localService, lang }) => localService && lang.startsWith('en'));
  if (voices.length === 0) throw new Error('This browser has no English voice that runs on this computer.');
  return voices.find((voice) => voice.default) ?? voices.find(({ lang }) => lang === navigator.language) ?? voices[0];
}

export async function speak(text: string): Promise<void> {
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.voice = await localVoice();
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

export async function toggleVoice(): Promise<void> {
  if (speaksReplies.value) speechSynthesis.cancel();
  else await localVoice();
  speaksReplies.value = !speaksReplies.value;
}
