const part = (id) => document.getElementById(id);
const amount = (id) => Math.max(0, Math.floor(Number(part(id).value)) || 0);
const length = () => 1000 * (60 * amount('minutes') + amount('seconds'));
const twoDigits = (value) => String(value).padStart(2, '0');
let elapsed = 0;
let ticker;

function show() {
  const seconds = length() > 0 ? Math.ceil(Math.max(0, length() - elapsed) / 1000) : Math.floor(elapsed / 1000);
  part('left').textContent = `${twoDigits(Math.floor(seconds / 60))}:${twoDigits(seconds % 60)}`;
  part('progress').value = length() > 0 ? elapsed / length() : 0;
  part('start').textContent = ticker ? 'Pause' : 'Start';
}

function stop(message) {
  clearInterval(ticker);
  ticker = undefined;
  part('status').textContent = message;
  show();
}

function start() {
  if (length() > 0 && elapsed >= length()) elapsed = 0;
  // Time comes from the clock, since a background tab gets few ticks.
  const began = Date.now() - elapsed;
  ticker = setInterval(() => {
    elapsed = Date.now() - began;
    if (length() > 0 && elapsed >= length()) stop('Time is up.');
    show();
  }, 100);
  part('status').textContent = 'Running.';
  show();
}

function reset() {
  elapsed = 0;
  stop('Set it to zero for a stopwatch.');
}

part('start').addEventListener('click', () => (ticker ? stop('Paused.') : start()));
part('reset').addEventListener('click', reset);
for (const id of ['minutes', 'seconds']) part(id).addEventListener('input', reset);
show();
