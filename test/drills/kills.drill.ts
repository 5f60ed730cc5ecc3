import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAnswer } from '../../src/question/answer.ts';
import { isOpen } from '../../src/session/items.ts';
import { createWorld, familyOf, survivorsOf, until } from '../support/index.ts';
import { loggedProblems } from '../support/log.ts';
import { kill } from '../support/processes.ts';
import { ACTIVITIES, createSessions, FORBIDDEN_FILE, SETTINGS, scriptActivities } from './support/activities.ts';
import { draw, IS_SHORT, SEED } from './support/seed.ts';
import { connect, itemsOf, occurrences } from './support/server.ts';

const KILLS = Number(process.env.MULLION_DRILL_KILLS ?? (IS_SHORT ? 15 : 200));
/** Few enough that no conversation grows to be compacted. */
const KILLS_IN_A_WORLD = 25;
const PAIRS = ['machine', 'client', 'claude'].flatMap((victim) =>
  Object.keys(ACTIVITIES).map((activity) => ({ victim, activity })),
);

/** Each victim meets each activity before any pair comes again. A delay counts from one of three signs of progress. */
async function plan() {
  const pairs = (await draw(fc.shuffledSubarray(PAIRS, { minLength: PAIRS.length }), KILLS)).flat();
  const moment = fc.oneof(
    fc.record({ after: fc.constant('launch'), delay: fc.nat(400) }),
    fc.record({ after: fc.constant('acknowledgement'), delay: fc.nat(60) }),
    { arbitrary: fc.record({ after: fc.constant('request'), delay: fc.nat(700) }), weight: 2 },
  );
  return (await draw(moment, KILLS)).map((when, index) => ({ number: index + 1, ...pairs[index], ...when }));
}

for (let first = 0; first < KILLS; first += KILLS_IN_A_WORLD) {
  const rounds = (await plan()).slice(first, first + KILLS_IN_A_WORLD);
  test(`SIGKILLs ${first + 1} to ${first + rounds.length} of seed ${SEED} lose, repeat and approve nothing`, async () => {
    const drill = new Drill(await createWorld({ settings: SETTINGS }));
    await drill.start();
    for (const round of rounds)
      await drill.play(round).catch((error) => {
        throw Object.assign(error, { message: `${JSON.stringify(round)}\n${error.message}` });
      });
    await drill.finish();
  });
}

class Drill {
  messages = [];
  tally = { killedAtWork: 0, resent: 0 };

  constructor(world) {
    this.world = world;
  }

  async start() {
    scriptActivities(this.world.model);
    await createSessions(this.world);
    this.client = await connect(this.world);
    await this.attach();
  }

  async attach() {
    this.terminal = this.world.open(['attach', 'stream', 'prompt', 'flow', 'lead'], { cols: 160, rows: 50 });
    await this.terminal.waitFor('writes');
  }

  async play(round) {
    const { session, words, messages, workers } = ACTIVITIES[round.activity];
    const worker = workers[round.number % workers.length];
    // Listing its commands gives a session a process, so that there is one to kill.
    if (round.victim === 'claude') await this.client.request('listCommands', { session: worker });
    const texts = Array.from({ length: messages }, (_, index) => `${words} #${round.number}-${index}.`);
    const sends = texts.map((text) => this.send(session, text, round));
    if (round.after === 'acknowledgement')
      await until(async () => (await this.stateOf(session)).queue.length > 0 || this.wasRead(texts[0]), undefined, {
        every: 2,
      });
    if (round.after === 'request') await until(() => this.wasRead(texts[0]));
    await sleep(round.delay);

    const sessions = await this.client.request('list', {});
    if (sessions.some(({ status }) => status === 'working' || status === 'waiting')) this.tally.killedAtWork++;
    const orphans = await this.strike(round.victim, worker, sends);
    for (const { text, acknowledged } of sends) this.messages.push({ session, text, acknowledged: await acknowledged });
    await until(
      () => survivorsOf(orphans).length === 0,
      () => `Still running: ${JSON.stringify(survivorsOf(orphans))}`,
    );
    await this.waitUntilIdle();
    await this.checkTranscripts();
  }

  /** Streaming is typed into the UI, which must see it through unless it is killed itself. */
  send(session, text, { activity, victim }) {
    if (activity === 'streaming') {
      // Ctrl+U clears whatever draft a killed UI left.
      this.terminal.type(`\x15${text}`);
      const typed = this.terminal.waitFor(text).then(() => this.terminal.press('enter'));
      const arrived = async () => JSON.stringify(await this.stateOf(session).catch(() => '')).includes(text);
      return { text, typed, acknowledged: victim !== 'client' && typed.then(() => until(arrived)) };
    }
    const command = this.world.tryCli('send', session, text);
    return { text, command, acknowledged: command.then(({ exitCode }) => exitCode === 0) };
  }

  /** Resolves to the processes that must now be ended. */
  async strike(victim, worker, sends) {
    if (victim === 'claude') {
      const { pid } = (await this.stateOf(worker)).process;
      const family = this.world.adopt(pid);
      kill(pid);
      // An idle session looks recovered before the server has seen its process go.
      await until(async () => (await this.stateOf(worker)).process?.pid !== pid);
      return family;
    }
    if (victim === 'client') {
      for (const { command } of sends) command?.kill('SIGKILL');
      await Promise.all(sends.map(({ typed }) => typed));
      kill(this.terminal.pid);
      await this.terminal.waitForExit();
      await this.attach();
      return [];
    }
    await this.world.reboot();
    await this.world.cli('ls');
    this.client = await connect(this.world);
    return [];
  }

  /** Does as a user would, refusing each prompt and sending again what is marked unsent, until all is still. */
  async waitUntilIdle() {
    let sessions = [];
    let stillLooks = 0;
    const look = async () => {
      sessions = await this.client.request('list', {});
      const acted = await Promise.all(sessions.map((summary) => this.attend(summary)));
      const isStill = !acted.includes(true) && sessions.every(({ status }) => ['idle', 'failed'].includes(status));
      stillLooks = isStill ? stillLooks + 1 : 0;
      return stillLooks > 2;
    };
    await until(
      look,
      () => `Never became idle: ${sessions.map(({ info, status, failure }) => `${info.name} ${failure ?? status}`)}`,
      {
        every: 50,
      },
    );
  }

  async attend({ info: { id: session }, questions: [question] }) {
    if (question) {
      const answer = parseAnswer(question, ['deny', 'Leave it.']);
      // It may go with a process whose death the server has yet to see.
      await this.client
        .request('answer', { session, question: question.id, answer })
        .catch((error) => expect(error.message).toContain('withdrawn'));
    }
    const unsent = (await this.stateOf(session)).items.filter((item) => item.delivery === 'unsent');
    for (const { id } of unsent) await this.client.request('resend', { session, id });
    this.tally.resent += unsent.length;
    return question !== undefined || unsent.length > 0;
  }

  async checkTranscripts() {
    expect(existsSync(join(this.world.project, FORBIDDEN_FILE)), 'something was approved').toBe(false);
    expect(this.terminal.exit).toBeUndefined();
    for (const { info } of await this.client.request('list', {})) {
      const items = await itemsOf(this.client, info.id);
      expect(items.filter((item) => isOpen(item) && item.kind === 'tool')).toEqual([]);
      for (const { text, acknowledged } of this.messages.filter(({ session }) => session === info.name)) {
        const copies = items.filter((item) => item.message?.text === text).length;
        expect(acknowledged ? [1] : [0, 1], `copies of ${text}`).toContain(copies);
      }
    }
  }

  async finish() {
    const { world } = this;
    for (const { info } of await this.client.request('list', {}))
      await world.cli('send', info.id, 'Your part of round none.', '--wait');
    await this.waitUntilIdle();
    const unread = this.messages.filter(({ text, acknowledged }) => acknowledged && !this.wasRead(text));
    expect(unread, 'acknowledged, but never read by Claude').toEqual([]);
    for (const { turns } of world.model.requests) {
      const said = turns.flatMap(({ role, texts }) => (role === 'user' ? texts : [])).join('\n');
      const marks = [...this.messages.map(({ text }) => text), ...(said.match(/Your part of round #\d+!/g) ?? [])];
      expect(
        marks.filter((mark) => occurrences(said, mark) > 1),
        'sent twice',
      ).toEqual([]);
    }
    expect(loggedProblems(world.state)).toBe('');

    const family = [...familyOf([world.serverPid()]), ...world.sessionProcesses()];
    await world.cli('kill-server');
    await until(() => survivorsOf(family).length === 0);
    const acknowledged = this.messages.filter((message) => message.acknowledged).length;
    console.log(JSON.stringify({ messages: this.messages.length, acknowledged, ...this.tally }));
  }

  stateOf(session) {
    return this.client.request('state', { session });
  }

  wasRead(text) {
    return this.world.model.requests.some((request) => request.tools.length > 0 && request.text.includes(text));
  }
}
