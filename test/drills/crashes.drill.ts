// The crash drill: the server is killed again and again during mixed work, which must end as if it had not been.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ConnectionLost } from '../../src/link/errors.ts';
import { identify } from '../../src/system/processes.ts';
import { claudesOf } from '../support/hosted.ts';
import { createWorld, until } from '../support/index.ts';
import { loggedProblems } from '../support/log.ts';
import { kill } from '../support/processes.ts';
import { JOBS, User, WORLD } from './support/mixed-work.ts';
import { draw, IS_SHORT, SEED } from './support/seed.ts';
import { connect, itemsOf } from './support/server.ts';

const KILLS = Number(process.env.MULLION_DRILL_KILLS ?? (IS_SHORT ? 8 : 200));
/** How often a run goes through the jobs. Few enough that no conversation grows to be compacted. */
const PASSES = IS_SHORT ? 1 : 3;
const STALL_MS = 20_000;
const SESSIONS = [...Object.keys(JOBS), 'sub'];

/** A delay counts from when a server takes the store's lock, which is before it adopts, or from its first answer. */
const MOMENT = fc.oneof(fc.record({ after: fc.constant('lock'), delay: fc.nat(250) }), {
  arbitrary: fc.record({ after: fc.constant('answer'), delay: fc.nat(600) }),
  weight: 2,
});

test(`${KILLS} kills of the server, of seed ${SEED}, change nothing in the work`, async () => {
  const undisturbed = await new Run([]).play();
  expect(undisturbed.effects.join()).not.toContain('forbidden');
  const moments = await draw(MOMENT, KILLS);
  while (moments.length > 0) {
    const first = KILLS - moments.length + 1;
    const outcome = await new Run(moments).play();
    const kills = `kills ${first} to ${KILLS - moments.length}`;
    expect.soft(outcome, kills).toEqual(undisturbed);
    console.log(`Played ${kills}.`);
  }
});

/** One playing of the script, in a world of its own. It takes moments from the list for as long as there is work. */
class Run {
  #connection;
  #isAtWork = true;
  #mayKill = true;

  constructor(moments) {
    this.moments = moments;
    this.users = SESSIONS.map((session) => new User(session, (...call) => this.#request(...call)));
  }

  async play() {
    const world = await createWorld(WORLD);
    this.world = world;
    for (const name of Object.keys(JOBS)) await world.cli('new', '--name', name, '--permission-mode', 'default');
    await world.cli('new', '--name', 'sub', '--under', 'lead', '--permission-mode', 'default');
    await world.cli('thread', 'lead', '--no-ask');
    // A process that is still starting is ended by the next server, and not adopted.
    await Promise.all(this.users.map((user) => user.ask(`Hello, ${user.session}`)));
    const pids = () => claudesOf(world).map(({ pid }) => pid);
    const before = pids();
    expect(before).toHaveLength(SESSIONS.length);
    const terminal = world.open(['attach', 'stream'], { cols: 100, rows: 30 });
    await terminal.waitFor('Noted.');

    await Promise.all([this.#work(), this.#killServers()]);
    await Promise.all(this.users.map((user) => user.ask(`Goodbye, ${user.session}`)));
    await terminal.waitFor(/Goodbye, stream\s.*Noted\./s);
    expect(pids(), 'the Claude Code processes').toEqual(before);
    const outcome = await this.#outcome();
    await world.dispose();
    return outcome;
  }

  async #work() {
    const { world } = this;
    const withoutKills = async (step) => {
      this.#mayKill = false;
      await step();
      this.#mayKill = true;
    };
    const playJob = async (user) => {
      for (let n = 1; n <= PASSES; n++)
        await JOBS[user.session]?.({ world, model: world.model, user, n, withoutKills });
    };
    await Promise.all(this.users.map(playJob)).finally(() => {
      this.#isAtWork = false;
    });
  }

  async #killServers() {
    let killed = 0;
    while (this.moments.length > 0) {
      const [{ after, delay }] = this.moments;
      const nextServer = () =>
        Promise.try(() => this.world.serverPid()).then(
          (pid) => pid !== killed && pid,
          () => 0,
        );
      const pid = await until(nextServer, () => 'No server was started.', { every: 5 });
      if (after === 'answer') await this.#request('ping', {});
      await sleep(delay);
      // A server needs some quiet seconds to give up a hook that was lost, so the kills pause while a job is stalled.
      await until(() => this.#mayKill && !this.users.some(({ waitingSince }) => Date.now() - waitingSince > STALL_MS));
      if (!this.#isAtWork) return;
      expect(identify(pid), 'the server, which nobody had killed').toBeDefined();
      kill(pid);
      killed = pid;
      this.moments.shift();
    }
  }

  /** Asks one server after another. It starts them itself, since the UI backs off from a server that keeps dying. */
  async #request(method, params) {
    const attempt = async () => {
      this.#connection ??= connect(this.world, { start: true });
      const connection = this.#connection;
      try {
        return { result: await (await connection).request(method, params) };
      } catch (error) {
        if (!(error instanceof ConnectionLost)) throw error;
        if (this.#connection === connection) this.#connection = undefined;
      }
    };
    return (await until(attempt, () => `No server answered ${method}.`)).result;
  }

  async #outcome() {
    const { world } = this;
    const client = await connect(world);
    const transcripts = {};
    for (const session of SESSIONS) transcripts[session] = await itemsOf(client, session);
    const mask = masker(world, transcripts);
    const requests = world.model.requests.map(({ model, system, tools, turns, latest }) => {
      const whole = hash('sha1', JSON.stringify(mask({ model, system, tools, turns })));
      return `${mask(latest)}\n(turn ${turns.length} of ${whole})`;
    });
    return {
      transcripts: mask(transcripts),
      replies: this.users.map(({ replies }) => replies),
      requests: requests.sort(),
      effects: readFileSync(join(world.project, 'effects'), 'utf8').split('\n').sort(),
      logged: loggedProblems(world.state),
    };
  }
}

const CLOCKS = ['at', 'startedAt', 'haltedAt', 'queuedAt', 'durationMs'];
const RANDOM_IDS = [
  /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/,
  /(toolu|msg)_\w+/,
  /\bs[\da-f]{10}\b/,
  // The tags around what one session says to another.
  /(?<=message-|reply-)[\da-f]{12}/,
  // The project's one commit.
  /[\da-f]{7}(?= Start)/,
  // An item that is named by its event's number, which also counts adoptions.
  /(?<="id":")#\d+/,
].map(({ source }) => source);

/** Makes a function that masks what differs between two undisturbed runs: the scratch folder, random ids and clocks. */
function masker(world, transcripts) {
  const taskIds = JSON.stringify(transcripts).match(/(?<="(taskId|runId|agentId)":")[\w-]+/g);
  const ids = new RegExp([basename(world.root), ...RANDOM_IDS, ...taskIds].join('|'), 'g');
  return (value) =>
    JSON.parse(
      JSON.stringify(value, (field, each) => (CLOCKS.includes(field) ? 'TIME' : each))
        .replace(ids, 'ID')
        .replace(/(?<=duration_ms\W+)\d+/g, 'TIME'),
    );
}
