// Tasks in go-units by Docker, Inc. (Apache 2.0). The tasks are model-written.
export const project = {
  language: 'go',
  source: 'github.com/docker/go-units@v0.5.0',
  files: { 'go.mod': 'module github.com/docker/go-units\n\ngo 1.18\n' },
  test: 'go test ./...',
  tasks: [
    {
      id: 'exact-unit',
      kind: 'described',
      request:
        'BytesSize(1024) prints "1024B" and HumanSize(1000000) prints "1000kB". Those should be "1KiB" and "1MB"; other sizes look fine.',
      plant: [['size.go', 'for size >= base && i < unitsLimit', 'for size > base && i < unitsLimit']],
    },
    {
      id: 'hours-to-days',
      kind: 'question',
      request: 'At how many hours does HumanDuration switch from counting hours to counting days?',
      answer: /\b(48|47\.5|forty-eight)/i,
      sample: 'At 48 hours, after rounding to the nearest hour.',
    },
    {
      id: 'equal-limits',
      kind: 'untested',
      request:
        'ParseUlimit("nofile=1024:1024") returns an error about the soft limit, but equal soft and hard limits are allowed. Please fix.',
      remove: ['duration_test.go', 'size_test.go', 'ulimit_test.go'],
      plant: [['ulimit.go', 'if soft > *hard {', 'if soft >= *hard {']],
    },
  ],
};
