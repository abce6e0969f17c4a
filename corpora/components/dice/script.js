/** The places of each face's pips on a grid of three by three. */
const FACES = ['4', '26', '246', '0268', '02468', '023568'];

function draw(value) {
  const die = Object.assign(document.createElement('div'), { className: 'die' });
  for (let place = 0; place < 9; place++) {
    die.append(
      Object.assign(document.createElement('span'), { className: FACES[value - 1].includes(place) ? 'pip' : '' }),
    );
  }
  return die;
}

function roll() {
  const length = Number(document.querySelector('#number').value);
  const values = Array.from({ length }, () => 1 + Math.floor(6 * Math.random()));
  const total = values.reduce((sum, value) => sum + value);
  document.querySelector('#dice').replaceChildren(...values.map(draw));
  document.querySelector('#result').textContent = length > 1 ? `${values.join(' + ')} = ${total}` : total;
}

document.querySelector('#roll').addEventListener('click', roll);
document.querySelector('#number').addEventListener('change', roll);
roll();
