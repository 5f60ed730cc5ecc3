import { expect, test } from 'vitest';
import { workflowScript } from '../../../src/demo/model/workflow.ts';
import { questionText } from '../../../src/question/plain.ts';
import { claudeEnvironment } from '../../../src/session/claude/environment.ts';
import { askUserPrompt } from '../../../src/session/claude/prompts/ask-user.ts';
import { permissionPrompt, sessionGrantFlags } from '../../../src/session/claude/prompts/permission.ts';
import { toolCallOf } from '../../../src/session/claude/tools.ts';

const ask = (name, input, request = {}) => permissionPrompt(name, input, request, '/shop');
const RULE = { type: 'addRules', behavior: 'allow', rules: [{ toolName: 'Bash', ruleContent: 'make' }] };
const ACCEPT_EDITS = { type: 'setMode', mode: 'acceptEdits', destination: 'session' };

test.each([
  ['Edit', { file_path: '/shop/a.txt', old_string: 'x', new_string: 'y', replace_all: false }],
  ['Write', { file_path: '/shop/a.txt', content: 'y' }],
  ['Read', { file_path: '/shop/a.txt' }],
])('a prompt for %s names its file once', (name, input) => {
  const { question } = ask(name, input);
  expect(question.summary).toBe(`wants to ${name.toLowerCase()} a.txt`);
  expect(questionText(question).match(/a\.txt/g)).toHaveLength(1);
});

test.each([
  [{ script: workflowScript({ name: 'review', phases: {} }) }, 'the workflow review'],
  [{ name: 'nightly' }, 'the workflow nightly'],
  [{ scriptPath: '/shop/flows/scan.js' }, 'the workflow flows/scan.js'],
  [{ script: 'return 1' }, 'a workflow'],
])('a workflow is called by its name, if it has one: %#', (input, words) => {
  expect(ask('Workflow', input).question.summary).toBe(`wants to launch ${words}`);
});

test('a call that asks the user goes by its first question', () => {
  expect(toolCallOf('AskUserQuestion', { questions: [{ question: 'Which?' }] }).subject).toBe('Which?');
});

test('no field of what is approved is left out', () => {
  const { question } = ask('Bash', { command: 'make', dangerouslyDisableSandbox: true });
  expect(questionText(question)).toContain('dangerouslyDisableSandbox: true');
  expect(question.summaryIsWhole).toBe(false);
});

test.each(['defaultToNo', 'requiresUserInteraction'])('a call marked %s can’t be allowed from its summary', (mark) => {
  const isWhole = (request) => ask('Bash', { command: 'make' }, request).question.summaryIsWhole;
  expect([isWhole({}), isWhole({ [mark]: true })]).toEqual([true, false]);
});

test('a prompt names a path outside the folder, and offers no "always" where that would not hold', () => {
  const suggestions = [{ ...RULE, destination: 'localSettings' }];
  const textOf = (request) => questionText(ask('Bash', { command: 'make' }, { suggestions, ...request }).question);
  expect(textOf({ blockedPath: '/shop/out' })).not.toContain('Outside');
  expect(textOf({ blockedPath: '/shopping' })).toMatch(/Outside the session’s folder: \/shopping.*Always/s);
  expect(textOf({ autoModeUnchecked: true })).not.toContain('Always');
});

test('"always" grants the rule alone, and one for the session comes back as a flag', () => {
  const always = (...suggestions) => ask('Bash', { command: 'make' }, { suggestions }).decide([{ keys: ['a'] }]);
  const lasting = { ...RULE, destination: 'localSettings' };
  expect(always(lasting, ACCEPT_EDITS).updatedPermissions).toEqual([lasting]);
  expect(sessionGrantFlags(always(lasting))).toEqual([]);
  expect(sessionGrantFlags(always({ ...RULE, destination: 'session' }))).toEqual(['--allowedTools=Bash(make)']);
});

test("answers go back by Claude's own questions, and a skipped one is left out", () => {
  const options = [{ label: 'Auth' }, { label: 'Search' }];
  const { decide } = askUserPrompt({ questions: ['Which?', 'And?'].map((question) => ({ question, options })) });
  const skip = { keys: ['s'] };
  expect(decide([{ keys: ['2', 'o'], text: 'Mail' }, skip]).updatedInput.answers).toEqual({ 'Which?': 'Search, Mail' });
  expect(decide([skip, skip]).behavior).toBe('deny');
});

test("an enclosing Claude Code's variables are not handed on", () => {
  const names = ['ENTRYPOINT', 'SESSION_ID', 'CHILD_SESSION', 'MESSAGING_SOCKET', 'MESSAGING_TOKEN', 'USE_BEDROCK'];
  const env = { CLAUDECODE: '1', ...Object.fromEntries(names.map((name) => [`CLAUDE_CODE_${name}`, '1'])) };
  expect(Object.keys(claudeEnvironment(env)).filter((name) => name in env)).toEqual(['CLAUDE_CODE_USE_BEDROCK']);
});
