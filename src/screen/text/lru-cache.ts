// An LRU cache in two generations.
/** A cache that holds what was used lately: at least `capacity` entries, and at most twice that. */
export class LruCache<Key, Value> {
  private young = new Map<Key, Value>();
  private old = new Map<Key, Value>();

  constructor(private readonly capacity: number) {}

  get(key: Key, make: () => Value): Value {
    const known = this.young.get(key);
    if (known !== undefined) return known;
    const value = this.old.get(key) ?? make();
    if (this.young.size >= this.capacity) [this.old, this.young] = [this.young, new Map()];
    this.young.set(key, value);
    return value;
  }
}
