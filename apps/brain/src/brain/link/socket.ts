import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmod, mkdtemp, readlink, realpath, rm, rmdir, symlink } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Channel } from './calls.ts';

const SOCKET = 'owner.sock';
/** The shortest limit on a socket's path, which is macOS's. */
const MAX_SOCKET_PATH = 103;
const SPARE_FOLDER = 'brain-owner-';
const LENGTH_BYTES = 4;

/** Messages in V8's own serialisation, each after its length. */
function channelOf(socket: Socket): Channel {
  socket.unref();
  socket.on('error', () => socket.destroy());
  return {
    send(message) {
      const body = serialize(message);
      const length = Buffer.alloc(LENGTH_BYTES);
      length.writeUInt32BE(body.length);
      if (socket.writable) socket.write(Buffer.concat([length, body]));
    },
    listen(onMessage, onClose) {
      let chunks: Buffer[] = [];
      let held = 0;
      let length: number | null = null;
      socket.on('close', onClose).on('data', (chunk) => {
        chunks.push(chunk);
        held += chunk.length;
        for (let wanted = length ?? LENGTH_BYTES; held >= wanted; wanted = length ?? LENGTH_BYTES) {
          const all = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
          chunks = [all.subarray(wanted)];
          held -= wanted;
          try {
            if (length !== null) onMessage(deserialize(all.subarray(0, wanted)) as never);
          } catch {
            socket.destroy();
            return;
          }
          length = length === null ? all.readUInt32BE() : null;
        }
      });
    },
    hold: (held) => void (held ? socket.ref() : socket.unref()),
    close: () => socket.destroySoon(),
  };
}

/** Where the owner of a home listens. A home whose path is too long for a socket holds a link to one. */
async function addressOf(folder: string): Promise<string> {
  const real = await realpath(folder);
  if (process.platform === 'win32') return `\\\\.\\pipe\\brain-${createHash('sha256').update(real).digest('hex')}`;
  return readlink(join(real, SOCKET)).catch(() => join(real, SOCKET));
}

/** Null if no owner is listening. */
export async function dial(folder: string): Promise<Channel | null> {
  try {
    const address = await addressOf(folder);
    if (process.platform !== 'win32' && Buffer.byteLength(address) > MAX_SOCKET_PATH) return null;
    const socket = connect(address);
    await once(socket, 'connect');
    return channelOf(socket);
  } catch {
    return null;
  }
}

async function removeSocket(folder: string): Promise<void> {
  const linked = await readlink(join(folder, SOCKET)).catch(() => '');
  if (basename(linked) === SOCKET && basename(dirname(linked)).startsWith(SPARE_FOLDER)) {
    // A copy of a home links to the socket of the original, whose owner may be alive.
    const alive = await dial(folder);
    if (alive) alive.close();
    else await rm(linked, { force: true }).then(() => rmdir(dirname(linked)).catch(() => {}));
  }
  await rm(join(folder, SOCKET), { force: true });
}

/** Lets this user's other processes reach the owner. Only the holder of the home's lock may call it. */
export async function listen(folder: string, onChannel: (channel: Channel) => void): Promise<() => Promise<void>> {
  await removeSocket(folder);
  let address = await addressOf(folder);
  const isFile = process.platform !== 'win32';
  if (isFile && Buffer.byteLength(address) > MAX_SOCKET_PATH) {
    address = join(await mkdtemp(join(tmpdir(), SPARE_FOLDER)), SOCKET);
    await symlink(address, join(folder, SOCKET));
  }
  const server = createServer((socket) => onChannel(channelOf(socket))).unref();
  await once(server.listen(address), 'listening');
  if (isFile) await chmod(address, 0o600);
  return async () => {
    server.close();
    await removeSocket(folder);
  };
}
