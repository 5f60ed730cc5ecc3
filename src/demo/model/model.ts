// The scripted model: a local HTTP server that stands in for the Anthropic API, in the demo and the tests.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type ModelRequest, parseRequest } from './request.ts';
import { inputTokens, respond, sendError, sendJson } from './respond.ts';
import type { Pattern } from './scripts.ts';
import { nextStep, replyOf, type Script, type Step, type Steps } from './scripts.ts';

const LOOPBACK = '127.0.0.1';

/** A stand-in for the Messages API that plays scripts, so that the real Claude Code runs with no account or network. */
export class ScriptedModel {
  /** Every request for a reply, oldest first. */
  readonly requests: ModelRequest[] = [];
  /** The reply when no script has a step left. */
  fallback: Step = 'Noted.';

  readonly #scripts: Script[] = [];
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendError(response, 400, `The scripted model could not answer: ${String(error)}`);
    });
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, LOOPBACK), 'listening');
    return model;
  }

  get url(): string {
    return `http://${LOOPBACK}:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Plays `steps` after a message that holds `prompt`. Of two scripts that match one text, the later wins. */
  on(prompt: Pattern, steps: Steps): this {
    this.#scripts.push({ prompt, steps });
    return this;
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url?.split('?')[0];
    if (!path?.startsWith('/v1/messages')) return sendError(response, 404, 'Only the Messages API is scripted.');
    const request = parseRequest(await json(incoming));
    if (path.endsWith('/count_tokens')) return sendJson(response, 200, { input_tokens: inputTokens(request) });

    this.requests.push(request);
    // Claude Code's errands, such as naming a conversation, quote the user's words but offer no tools.
    const step = request.tools.length > 0 ? nextStep(this.#scripts, request) : undefined;
    return respond(response, request, replyOf(step ?? this.fallback));
  }
}
