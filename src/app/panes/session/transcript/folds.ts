/** Which items show the whole of themselves. */
export class Folds {
  /** The item that holds the current match of a search. It folds again when the search moves on. */
  peeked: string | undefined;
  private allOpen = false;
  private readonly exceptions = new Set<string>();

  isOpen(id: string): boolean {
    return id === this.peeked || this.allOpen !== this.exceptions.has(id);
  }

  toggle(id: string): void {
    const open = !this.isOpen(id);
    if (id === this.peeked) this.peeked = undefined;
    if (open === this.allOpen) this.exceptions.delete(id);
    else this.exceptions.add(id);
  }

  toggleAll(): void {
    this.allOpen = !this.allOpen;
    this.exceptions.clear();
    this.peeked = undefined;
  }
}
