import { expect, it } from 'vitest';
import { heading, paragraph, parse, placed, row, unread } from './blocks.ts';
import { docxOf, mailOf } from './files.ts';

const from = paragraph('From: Ann <ann@example.com>');

it('reads a body in base64, and each attachment by its own format', async () => {
  const mail = mailOf(
    '=?UTF-8?Q?Caf=C3=A9?=',
    'It opens at nine.',
    ['menu.csv', 'text/csv', 'Item,Price\nTea,2'],
    ['song.mp3', 'audio/mpeg', 'x'],
    ['old', 'message/rfc822', mailOf('Keys', 'Bob has them.')],
  );
  expect(await parse('a.eml', mail)).toEqual([
    heading('Café'),
    from,
    paragraph('It opens at nine.'),
    heading('menu.csv', 2),
    row(['Item', 'Price'], ['Tea', '2']),
    unread(/attachment "song.mp3".*sound recording/),
    heading('old', 2),
    heading('Keys', 3),
    from,
    paragraph('Bob has them.'),
  ]);
});

it.each(['\n', '\r\n'])('reads a mailbox, with the line of each block (%j)', async (end) => {
  const text = `From ann@example.com Mon Jan  1 10:00:00 2024
Date: Mon, 1 Jan 2024 23:30:00 -0800
To: Bob <bob@example.com>, cy@example.com
Subject: Keys

The keys are lost.

From Monday on we lock up.

From bob@example.com Tue Jan  2 10:00:00 2024
Subject: Re: Keys
Content-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

> The keys are
> lost.

They are in the caf=E9.
`;
  expect(await placed('Inbox', text.replaceAll('\n', end))).toEqual([
    { ...heading('Keys'), line: 4 },
    { ...paragraph('To: Bob <bob@example.com>, cy@example.com'), line: 3 },
    { ...paragraph('Date: Mon, 1 Jan 2024 23:30:00 -0800'), line: 2 },
    { ...paragraph('The keys are lost.'), line: 6 },
    { ...paragraph('From Monday on we lock up.'), line: 8 },
    { ...heading('Re: Keys'), line: 11 },
    { ...paragraph('The keys are lost.'), line: 15 },
    { ...paragraph('They are in the café.'), line: 18 },
  ]);
});

it('stops at attachments that nest too deep', async () => {
  let mail = mailOf('Last', 'Hello.');
  for (let i = 0; i < 6; i++) mail = mailOf('Fwd', 'See below.', ['a.eml', 'message/rfc822', mail]);
  expect((await parse('a.eml', mail)).at(-1)).toEqual(unread(/nest more than 4 deep/));
});

it('gives all its attachments one limit on unpacking', async () => {
  const large = [
    'a.docx',
    'application/zip',
    docxOf(`<w:p><w:t>Oaks grow.</w:t></w:p><!--${' '.repeat(33 * 2 ** 20)}-->`),
  ];
  expect((await parse('a.eml', mailOf('Two', 'Here.', large, large))).slice(-2)).toEqual([
    paragraph('Oaks grow.'),
    unread(/unpacks to more than 64 MB/),
  ]);
});

it('leaves the pictures of a mail that is an album', async () => {
  const photos = Array.from({ length: 51 }, (_, i) => [`${i}.jpg`, 'image/jpeg', 'x']);
  expect((await parse('a.eml', mailOf('Crete', 'Look.', ...photos))).slice(3)).toEqual(
    photos.map(() => unread(/over 50 pictures/)),
  );
});
