export type ThreadLink =
  { readonly role: 'thread'; readonly ask: boolean } | { readonly role: 'sub'; readonly thread: string };

export type ThreadOrigin = { readonly kind: 'thread'; readonly name: string } | { readonly kind: 'report' };
