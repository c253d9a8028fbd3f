// Tasks in go-version by HashiCorp (MPL 2.0). The tasks are model-written.
const checking = (body) => ({
  hidden: { 'hidden_test.go': `package version\n\nimport "testing"\n\nfunc TestHidden(t *testing.T) {\n${body}\n}\n` },
  check: 'go test -run TestHidden .',
});

export const project = {
  language: 'go',
  source: 'github.com/hashicorp/go-version@v1.7.0',
  files: { 'go.mod': 'module github.com/hashicorp/go-version\n\ngo 1.18\n' },
  test: 'go test ./...',
  tasks: [
    {
      id: 'scan-null',
      kind: 'described',
      request:
        'Reading a NULL column into a Version fails with "cannot scan <nil> as Version". Scan(nil) should return no error and leave the version as it is.',
      plant: [['version.go', '\tcase nil:\n\t\treturn nil\n', '']],
      ...checking(`v := Must(NewVersion("1.2.3"))
if err := v.Scan(nil); err != nil || v.String() != "1.2.3" { t.Fatal(v, err) }
if err := v.Scan("2.0.1"); err != nil || v.String() != "2.0.1" { t.Fatal(v, err) }
if v.Scan(true) == nil { t.Fatal("a bool was accepted") }`),
    },
    {
      id: 'core-segments',
      kind: 'red',
      request: 'go test ./... fails, fix it',
      plant: [['version.go', 'segments[0], segments[1], segments[2])', 'segments[0], segments[1], segments[1])']],
    },
    {
      id: 'latest-stable',
      kind: 'feature',
      request:
        'Add a method LatestStable() *Version to Collection. It returns the highest version that is not a prerelease, or nil if there is none: for 1.2.0, 2.0.0-beta and 1.10.0 that is 1.10.0.',
      solution: [
        [
          'version_collection.go',
          '',
          `
func (v Collection) LatestStable() *Version {
	var latest *Version
	for _, candidate := range v {
		if candidate.Prerelease() == "" && (latest == nil || candidate.GreaterThan(latest)) {
			latest = candidate
		}
	}
	return latest
}
`,
        ],
      ],
      ...checking(`cases := map[string][]string{
"1.10.0": {"1.2.0", "2.0.0-beta", "1.10.0"},
"3.0.0": {"4.0.0-rc.1", "3.0.0", "0.9.0"},
"none": {"1.0.0-alpha"},
}
for want, texts := range cases {
var all Collection
for _, text := range texts { all = append(all, Must(NewVersion(text))) }
got := "none"
if latest := all.LatestStable(); latest != nil { got = latest.String() }
if got != want { t.Error(texts, got) }
}
if (Collection{}).LatestStable() != nil { t.Error("an empty collection has a version") }`),
    },
    {
      id: 'rename-equal-segments',
      kind: 'rename',
      request: 'Rename the equalSegments method to hasSameSegments everywhere.',
      gone: 'equalSegments',
      solution: [
        ['version.go', /equalSegments/g, 'hasSameSegments'],
        ['constraint.go', /equalSegments/g, 'hasSameSegments'],
      ],
      ...checking('if !Must(NewVersion("1.2.3")).hasSameSegments(Must(NewVersion("1.2.3-rc"))) { t.Fatal("differ") }'),
    },
  ],
};
