// Remembers what was worked out from an object that never changes, for as long as that object lives.

/** So that a fleet in which no two workloads are alike costs no more memory than any other. */
const MOST_ANSWERS = 256;

export class Memo<Subject extends object, Answer> {
  private readonly bySubject = new WeakMap<Subject, Map<string, Answer>>();

  /** The key must hold all else that the answer depends on. */
  get(subject: Subject, key: string, compute: () => Answer): Answer {
    let answers = this.bySubject.get(subject);
    if (!answers) this.bySubject.set(subject, (answers = new Map<string, Answer>()));
    const known = answers.get(key);
    if (known !== undefined) return known;
    if (answers.size >= MOST_ANSWERS) answers.clear();
    const answer = compute();
    answers.set(key, answer);
    return answer;
  }
}
