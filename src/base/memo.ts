// Remembers what was worked out from an object that never changes, for as long as that object lives.

export class Memo<Subject extends object, Answer> {
  private readonly bySubject = new WeakMap<Subject, Map<string, Answer>>();
  private readonly mostAnswers: number;

  /** It is bounded, so that a fleet in which no two workloads are alike costs no more memory. */
  constructor(mostAnswers = 256) {
    this.mostAnswers = mostAnswers;
  }

  /** The key must hold all else that the answer depends on. */
  get(subject: Subject, key: string, compute: () => Answer): Answer {
    let answers = this.bySubject.get(subject);
    if (!answers) this.bySubject.set(subject, (answers = new Map<string, Answer>()));
    const known = answers.get(key);
    if (known !== undefined) return known;
    if (answers.size >= this.mostAnswers) answers.clear();
    const answer = compute();
    answers.set(key, answer);
    return answer;
  }
}

/** For an answer that depends on the object alone. Those who ask share it, and must not change it. */
export function remembered<Subject extends object, Answer>(
  compute: (subject: Subject) => Answer,
): (subject: Subject) => Answer {
  const answers = new WeakMap<Subject, Answer>();
  return (subject) => {
    let answer = answers.get(subject);
    if (answer === undefined) answers.set(subject, (answer = compute(subject)));
    return answer;
  };
}
