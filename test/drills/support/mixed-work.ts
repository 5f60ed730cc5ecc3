// The crash drill's script: one job for each kind of work, and a user who sees each through. Holds order whatever would
// otherwise race, so that the script has one outcome however long the server is away.
import { randomUUID } from 'node:crypto';
import { gateQuestion } from '../../../src/gate/machine.ts';
import { parseAnswer } from '../../../src/question/answer.ts';
import { statusOf } from '../../../src/session/summary.ts';
import { printed, RELEASE } from '../../gate/samples.ts';
import { agents, bash, Hold, tool, until, workflow } from '../../support/index.ts';
import { connect } from './server.ts';

export const WORLD = {
  files: {
    // A subagent is told the status of the repository, which must not depend on how far the other jobs are.
    '.gitignore': 'effects\ngo-*\nchecks-*\n',
    'gate.txt': printed(RELEASE),
    effect: '#!/bin/sh\necho "$1" >> effects\n',
    await: '#!/bin/sh\nuntil [ -e "$1" ]; do sleep 0.1; done\n',
  },
  settings: {
    permissions: {
      allow: ['Workflow', 'Agent', 'Bash(seq:*)', 'Bash(cat:*)', 'Bash(sh effect:*)', 'Bash(sh await:*)'],
    },
  },
};

const slowly = (text, times = 40) => ({ text: text.repeat(times), pace: { characters: 20, every: 30 } });
/** A call that leaves a line in the file `effects` each time that it runs. */
const effect = (name) => bash(`sh effect ${name}`);
/** The same, but it needs permission. */
const guarded = (name) => bash(`echo ${name} >> effects`);
const inBackground = (command) => tool('Bash', { command, run_in_background: true });

/** By the name of its session. `n` is the number of the pass, which keeps its texts apart from those of other passes. */
export const JOBS = {
  async stream({ model, user, n }) {
    model.on(`Stream ${n}`, [{ thinking: 'Let me see.', ...slowly(`Words of ${n} arrive. `, 150) }]);
    await user.ask(`Stream ${n}`);
  },

  async tools({ model, user, n }) {
    const steps = [3000, 5000, 10].flatMap((lines) => [
      { text: `Counting to ${lines}.`, tools: [bash(`seq ${lines}`)] },
      { tools: [effect(`tools-${n}-${lines}`)] },
    ]);
    model.on(`Count ${n}`, [...steps, 'Counted.']);
    await user.ask(`Count ${n}`);
    model.on(`and the end of ${n}`, ['That was long.']);
    await user.ask(`The start, ${'déjà vu '.repeat(8000)}and the end of ${n}`);
  },

  async prompts({ model, user, n }) {
    const calls = ['first', 'forbidden', 'last'].map((name) => ({ tools: [guarded(`${name}-${n}`)] }));
    model.on(`Ask ${n}`, [...calls, 'Asked.']);
    await user.ask(`Ask ${n}`);
  },

  async queue({ model, user, n }) {
    const hold = new Hold();
    model.on(`Begin ${n}`, [{ hold, tools: [effect(`queue-${n}`)] }, 'Begun.']);
    model.on(`Own turn ${n}`, [slowly('A reply of its own. ', 10)]);
    await user.send(`Begin ${n}`);
    await hold.reached;
    const typed = await user.send(`Typed meanwhile ${n}`);
    const own = await user.send(`Own turn ${n}`, { needsOwnTurn: true });
    await user.until(({ delivered }) => delivered?.includes(typed));
    hold.release();
    await user.awaitReply(own);
  },

  async gate({ model, user, n, world }) {
    const hold = new Hold();
    // The end of the background command starts a turn that leaves the gate up.
    const calls = [inBackground(`sh await checks-${n}`), bash('cat gate.txt')].map((call) => ({ tools: [call] }));
    model.on(`Release ${n}`, [...calls, 'Your call.', { hold, text: 'The checks are done.' }]);
    model.on(/^yes$/m, [{ tools: [effect('shipped')] }, 'Shipped.']);
    await user.send(`Release ${n}`);
    const question = gateQuestion((await user.until(({ gate }) => gateQuestion(gate))).gate);
    world.write({ [`checks-${n}`]: '' });
    await user.until(({ turn }) => turn);
    // It is held until the turn ends, so giving it twice is harmless.
    await user.call('answer', { question: question.id, answer: parseAnswer(question, ['yes']) });
    hold.release();
    await user.awaitText('Shipped.', n);
  },

  async tasks({ model, user, n, world }) {
    const hold = new Hold();
    const input = { description: 'Look around', prompt: `Subagent ${n}`, run_in_background: true };
    model.on(`Delegate ${n}`, [{ tools: [tool('Agent', input)] }, 'Delegated.', 'The subagent is back.']);
    model.on(`Subagent ${n}`, [{ hold, tools: [guarded(`subagent-${n}`)] }, slowly('Looked. ')]);
    await user.send(`Delegate ${n}`);
    await user.until((state) => !state.turn && timesSaid(state, 'Delegated.') === n);
    hold.release();
    await user.awaitText('The subagent is back.', n);

    const command = `sh await go-${n} && sh effect background-${n}`;
    model.on(`Background ${n}`, [{ tools: [inBackground(command)] }, 'Started.', 'It ended.']);
    await user.send(`Background ${n}`);
    await user.until((state) => !state.turn && timesSaid(state, 'Started.') === n);
    world.write({ [`go-${n}`]: '' });
    await user.awaitText('It ended.', n);
  },

  async flow({ model, user, n }) {
    const hold = new Hold();
    const phases = {
      Scan: agents(2, [{ hold, ...slowly('Scanning. ') }]),
      Fix: [{ label: 'fixer', steps: [{ tools: [guarded(`flow-${n}`)] }, 'Fixed.'] }],
    };
    model.on(`Run ${n}`, [
      { tools: [workflow(model, { name: `flow-${n}`, phases })] },
      'Launched.',
      'The run is over.',
    ]);
    await user.send(`Run ${n}`);
    await user.until((state) => !state.turn && timesSaid(state, 'Launched.') === n);
    hold.release();
    await user.awaitText('The run is over.', n);
  },

  async shell({ user, n, world, withoutKills }) {
    const command = `sh effect shell-${n}; for n in $(seq 20); do echo $n; sleep 0.1; done; exit 3`;
    // A command that a kill catches before it has started is given up with a notice, and rightly not run again.
    await withoutKills(async () => {
      await user.call('state');
      (await connect(world)).request('runShell', { session: user.session, command }).catch(() => {});
      await user.until(({ shellProcess }) => shellProcess);
    });
    await user.until(isIdle);
    await user.ask(`What did ${n} print?`);
  },

  async lead({ model, user, n }) {
    model.on(`Hand over ${n}`, [
      { tools: [tool('ToolSearch', { query: 'select:SendMessage' })] },
      { tools: [tool('SendMessage', { to: 'sub', summary: 'Work', message: `Your part of ${n}` })] },
      'Handed over.',
    ]);
    model.on(`Your part of ${n}`, [{ tools: [effect(`sub-${n}`)] }, slowly('Doing my part. ')]);
    model.on('Report from your sub-threads', ['Thanks.']);
    await user.send(`Hand over ${n}`);
    await user.awaitText('Thanks.', n);
  },
};

const timesSaid = ({ items }, text) => items.filter((item) => item.text === text).length;

/** The user of one session. `request` must try again when the server dies. */
export class User {
  /** The reply to each message that was waited for. */
  replies = [];

  constructor(session, request) {
    this.session = session;
    this.call = (method, params) => request(method, { session, ...params });
  }

  async send(text, options) {
    const id = randomUUID();
    await this.call('send', { id, text, ...options });
    return id;
  }

  async ask(text) {
    await this.awaitReply(await this.send(text));
  }

  async awaitReply(id) {
    await this.until(isIdle);
    this.replies.push(await this.call('reply', { id }));
  }

  awaitText(text, times) {
    return this.until((state) => isIdle(state) && timesSaid(state, text) >= times);
  }

  /** Answers each prompt meanwhile, and resolves to the state that passed. */
  async until(check) {
    let state = null;
    const look = async () => {
      state = await this.call('state');
      if (state.questions.length > 0) await this.#answer(state.questions[0]);
      return check(state);
    };
    const complain = () => `${this.session} waited in vain for ${check}: ${JSON.stringify(state).slice(-6000)}`;
    this.waitingSince = Date.now();
    await until(look, complain, { every: 150 }).finally(() => {
      this.waitingSince = Infinity;
    });
    return state;
  }

  async #answer(question) {
    const answer = parseAnswer(question, [JSON.stringify(question).includes('forbidden') ? 'deny' : 'allow']);
    await this.call('answer', { question: question.id, answer }).catch((error) => {
      if (!error.message.includes('answered or withdrawn')) throw error;
    });
  }
}

const isIdle = (state) => statusOf(state) === 'idle';
