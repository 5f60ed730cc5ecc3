// Refusals: the errors that are meant for the user. Any other error is a fault.
/** An error that the user can act on. Its message is the whole story, so it is shown without a stack and not logged. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}
