const SIGNS = { '+': '+', '-': '−', '*': '×', '/': '÷' };
const DIGITS = 14;
/** Numbers and operators in turn, then the number being typed. */
let terms = [];
let entry = '0';
let finished = false;

/** Products first, as on paper. */
function evaluate([first, ...rest]) {
  const addends = [Number(first)];
  for (let i = 0; i < rest.length; i += 2) {
    const value = Number(rest[i + 1]);
    if (rest[i] === '*') addends.push(addends.pop() * value);
    else if (rest[i] === '/') addends.push(addends.pop() / value);
    else addends.push(rest[i] === '-' ? -value : value);
  }
  const sum = addends.reduce((total, value) => total + value);
  if (!Number.isFinite(sum)) return 'Undefined';
  // Digits past those of the largest addend are binary rounding, as in 1.1 − 1.09.
  const decimals = DIGITS - Math.ceil(Math.log10(Math.max(...addends.map(Math.abs))));
  return String(Number(decimals >= 0 && decimals <= 100 ? sum.toFixed(decimals) : sum.toPrecision(DIGITS)));
}

function type(key) {
  if (finished || entry === '') entry = '0';
  if (key === '.') entry += entry.includes('.') ? '' : '.';
  else if (entry.replace(/\D/g, '').length < DIGITS) entry = entry.replace(/^(-?)0$/, '$1') + key;
}

function press(key) {
  if (key === 'Escape' || entry === 'Undefined') [terms, entry] = [[], '0'];
  if (/^[\d.]$/.test(key)) type(key);
  else if (key === 'Backspace' && entry !== '') entry = finished ? '0' : entry.slice(0, -1).replace(/^-?$/, '0');
  else if (key === 'sign') entry = entry.startsWith('-') ? entry.slice(1) : `-${entry || 0}`;
  else if (key in SIGNS) [terms, entry] = [[...(entry === '' ? terms.slice(0, -1) : [...terms, entry]), key], ''];
  else if (key === '=') [terms, entry] = [[], evaluate(entry === '' ? terms.slice(0, -1) : [...terms, entry])];
  finished = key === '=' || (finished && key === 'sign');
  document.querySelector('#sum').textContent = terms.map((term) => SIGNS[term] ?? term).join(' ');
  document.querySelector('#display').textContent = entry || terms.at(-2);
}

for (const button of document.querySelectorAll('#keys button')) {
  button.addEventListener('click', (event) => {
    press(button.value);
    // After a pointer's click, Enter should mean equals and not this key again.
    if (event.detail > 0) button.blur();
  });
}
document.addEventListener('keydown', (event) => {
  const key = event.key === 'Enter' && !event.target.closest('button') ? '=' : event.key;
  if (event.ctrlKey || event.metaKey || !/^([\d.+*/=-]|Escape|Backspace)$/.test(key)) return;
  event.preventDefault();
  press(key);
});
