const GUARD_MS = 500;

/** Keys that come this soon after a question is first drawn were meant for whatever was there before. */
export class AnswerGuard {
  private shownAt?: number;

  constructor(private readonly invalidate: () => void) {}

  get ready(): boolean {
    return this.shownAt !== undefined && performance.now() - this.shownAt >= GUARD_MS;
  }

  shown(): void {
    if (this.shownAt !== undefined) return;
    this.shownAt = performance.now();
    setTimeout(this.invalidate, GUARD_MS + 5);
  }
}
