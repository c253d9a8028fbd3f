// Tasks in semver by Benedikt Lang (MIT licence). The tasks are model-written.
const checking = (body) => ({
  hidden: { 'hidden_test.go': `package semver\n\nimport "testing"\n\nfunc TestHidden(t *testing.T) {\n${body}\n}\n` },
  check: 'go test -run TestHidden .',
});

export const project = {
  language: 'go',
  source: 'github.com/blang/semver/v4@v4.0.0',
  remove: ['examples'],
  test: 'go test ./...',
  tasks: [
    {
      id: 'increment-minor',
      kind: 'described',
      request: 'Calling IncrementMinor on 1.4.7 gives 1.5.7. I expected 1.5.0.',
      plant: [['semver.go', '\tv.Minor++\n\tv.Patch = 0\n', '\tv.Minor++\n']],
      ...checking(`v := MustParse("3.9.12")
if err := v.IncrementMinor(); err != nil || v.String() != "3.10.0" { t.Fatal(v, err) }`),
    },
    {
      id: 'or-parts',
      kind: 'red',
      request: 'Some of the Go tests fail. Make them pass without changing the tests.',
      plant: [['range.go', 'parts[last:i])\n\t\t\tlast = i + 1', 'parts[last:i])\n\t\t\tlast = i']],
    },
    {
      id: 'diff',
      kind: 'feature',
      spoken: 'de',
      request:
        'Füge Version eine Methode Diff(o Version) string hinzu. Sie liefert den höchsten Teil, in dem sich die beiden Versionen unterscheiden: "major", "minor" oder "patch", sonst "". Für 1.2.3 und 1.4.0 also "minor".',
      solution: [
        [
          'semver.go',
          '',
          `
func (v Version) Diff(o Version) string {
	switch {
	case v.Major != o.Major:
		return "major"
	case v.Minor != o.Minor:
		return "minor"
	case v.Patch != o.Patch:
		return "patch"
	}
	return ""
}
`,
        ],
      ],
      ...checking(`cases := map[string]string{"1.4.0": "minor", "0.9.9": "major", "2.2.3": "major", "1.2.1": "patch", "1.2.3": "", "1.2.3+b7": ""}
for other, want := range cases {
if got := MustParse("1.2.3").Diff(MustParse(other)); got != want { t.Error(other, got) }
}`),
    },
    {
      id: 'rename-split-and-trim',
      kind: 'rename',
      request: 'splitAndTrim is a vague name. Call it tokenizeRange, in the tests too.',
      gone: 'splitAndTrim',
      solution: [
        ['range.go', /splitAndTrim/g, 'tokenizeRange'],
        ['range_test.go', /splitAndTrim/g, 'tokenizeRange'],
      ],
      ...checking('if parts := tokenizeRange(">= 1.0.0 <2.0.0"); len(parts) != 2 { t.Fatal(parts) }'),
    },
  ],
};
