const entry = document.querySelector('#entry');
const items = document.querySelector('#items');
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function summarise() {
  const total = items.children.length;
  const done = items.querySelectorAll(':checked').length;
  document.querySelector('#status').textContent = total > 0 ? `${done} of ${total} done.` : 'Nothing here yet.';
}

function add(text = entry.value.trim()) {
  if (text === '') return;
  const item = make('li');
  const label = make('label');
  const remove = make('button', { type: 'button', textContent: '×', ariaLabel: `Remove ${text}` });
  remove.addEventListener('click', () => {
    item.remove();
    entry.focus();
    summarise();
  });
  label.append(make('input', { type: 'checkbox' }), text);
  item.append(label, remove);
  items.append(item);
  entry.value = '';
  entry.focus();
  summarise();
}

document.querySelector('#add').addEventListener('click', () => add());
entry.addEventListener('keydown', (event) => event.key === 'Enter' && !event.isComposing && add());
items.addEventListener('change', summarise);
for (const text of items.dataset.first.split('\n')) add(text);
