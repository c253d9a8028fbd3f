// Tasks in go-humanize by Dustin Sallings (MIT licence). The tasks are model-written.
const testFiles = [
  'bigbytes',
  'bytes',
  'comma',
  'commaf',
  'common',
  'ftoa',
  'number',
  'ordinals',
  'si',
  'times',
  'english/words',
].map((name) => `${name}_test.go`);

export const project = {
  language: 'go',
  source: 'github.com/dustin/go-humanize@v1.0.1',
  test: 'go test ./...',
  tasks: [
    {
      id: 'future-difference',
      kind: 'described',
      spoken: 'fa',
      request:
        'تابع Time برای زمان‌های آینده همیشه "now" برمی‌گرداند. مثلاً برای سه ساعت و نیم بعد باید "3 hours from now" بدهد. لطفاً درستش کن.',
      plant: [['times.go', '\t\tdiff = a.Sub(b)\n', '\t\tdiff = b.Sub(a)\n']],
    },
    {
      id: 'long-while',
      kind: 'question',
      request: 'From how many years on does Time() stop giving a number and say "a long while ago"?',
      answer: /\b(37|thirty-seven)\b/i,
      sample: 'From 37 years on: LongTime is 37 * Year in times.go.',
    },
    {
      id: 'plural-y',
      kind: 'untested',
      request: 'english.Plural(3, "city", "") prints "3 cityies". It should be "3 cities".',
      remove: testFiles,
      plant: [['english/words.go', 'return singular[:l-1] + "ies"', 'return singular[:l] + "ies"']],
    },
  ],
};
