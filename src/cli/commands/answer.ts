// `mullion answer`.
import { parseAnswer } from '../../question/answer.ts';
import { Refusal } from '../../system/refusal.ts';
import { type CliCommand, SESSION, withSession } from '../command.ts';
import { printResult } from '../print.ts';

export const answerCommand: CliCommand<{ session: string; answer: string[]; question: string | undefined }> = {
  command: 'answer <session> <answer..>',
  describe: "Answer a session's oldest question",
  builder: (yargs) =>
    yargs
      .positional('session', SESSION)
      .positional('answer', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: 'allow, deny or a row that mullion show lists, then any text that the row takes',
      })
      .option('question', {
        type: 'string',
        requiresArg: true,
        describe: 'Answer only the question with this id, from ls --json',
      }),
  handler: (args) =>
    withSession(args, async (link, { info, questions }) => {
      const question = questions.find(({ id }) => id === (args.question ?? id));
      if (!question) throw new Refusal(`${info.name} is not asking ${args.question ? 'that question' : 'anything'}.`);
      const answered = { session: info.id, question: question.id };
      const answer = parseAnswer(question, args.answer);
      await link.call('answer', { ...answered, answer });
      printResult(args, { ...answered, answer });
    }),
};
