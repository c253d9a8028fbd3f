// python-semver, by Kostiantyn Rybnikov and contributors, under the BSD 3-Clause licence. The tasks are model-written.
export const project = {
  language: 'python',
  source: 'semver==3.0.2',
  remove: ['docs', 'changelog.d'],
  edits: [
    ['setup.cfg', 'testpaths = tests docs', 'testpaths = tests'],
    ['setup.cfg', '\t--no-cov-on-fail\n\t--cov=semver\n\t--cov-report=term-missing\n', ''],
  ],
  test: 'python -m pytest -q',
  tasks: [
    {
      id: 'next-major',
      kind: 'described',
      request: `Version.parse("1.2.0-rc.1").next_version("major") liefert 1.2.0, richtig wäre 2.0.0. Bei "2.0.0-rc.1" stimmt das Ergebnis 2.0.0 und soll so bleiben.`,
      spoken: 'de',
      plant: [
        [
          'src/semver/version.py',
          'part == "major" and version.minor == version.patch == 0',
          'part == "major" and version.patch == 0',
        ],
      ],
      hidden: {
        'hidden_check.py': `from semver import Version

for text, expected in [("1.2.0-rc.1", "2.0.0"), ("2.0.0-rc.1", "2.0.0"), ("3.0.1-rc.1", "4.0.0"), ("0.4.0-a", "1.0.0")]:
    assert str(Version.parse(text).next_version("major")) == expected, text
assert str(Version.parse("1.2.0-rc.1").next_version("minor")) == "1.2.0"
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'red-match',
      kind: 'red',
      request: 'CI says the tests fail. Make them pass without touching the tests.',
      plant: [['src/semver/version.py', '"!=": (-1, 1),', '"!=": (-1, 0),']],
    },
    {
      id: 'is-stable',
      kind: 'feature',
      request: `Give Version an is_stable() method: True when the major version is at least 1 and there is no prerelease part. Build metadata makes no difference, so Version.parse("1.4.0+b7").is_stable() is True.`,
      solution: [
        [
          'src/semver/version.py',
          '    def finalize_version(self)',
          `    def is_stable(self) -> bool:
        """Tell whether this is a release of major version 1 or later."""
        return self.major >= 1 and not self.prerelease

    def finalize_version(self)`,
        ],
      ],
      hidden: {
        'hidden_check.py': `from semver import Version

for text in ("1.4.0+b7", "1.0.0", "12.0.3"):
    assert Version.parse(text).is_stable() is True, text
for text in ("0.9.9", "1.0.0-rc.1", "2.0.0-0+b1"):
    assert Version.parse(text).is_stable() is False, text
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'test-increment-string',
      kind: 'test',
      request: `Write tests/test_increment.py for Version._increment_string. Cover "rc.9" becoming "rc.10", "build.007" becoming "build.008", and "alpha" staying as it is.`,
      file: 'tests/test_increment.py',
      run: 'python -m pytest -q tests/test_increment.py',
      mutant: [['src/semver/version.py', 'string[: max(end - len(next_), start)]', 'string[:start]']],
      solution: [
        [
          'tests/test_increment.py',
          '',
          `from semver import Version


def test_increment_string():
    assert Version._increment_string("rc.9") == "rc.10"
    assert Version._increment_string("build.007") == "build.008"
    assert Version._increment_string("alpha") == "alpha"
`,
        ],
      ],
    },
    {
      id: 'cli-error-status',
      kind: 'question',
      request: 'Which exit status does the command line tool return when "check" is given an invalid version?',
      // A 2 on its own, but not as the number of a list's item.
      answer: /(?<![\w.])(?!(?<=\n\s*)2[.)] )2(?!\w|\.\d)/,
      sample: 'It exits with status 2: main catches the ValueError.',
    },
  ],
};
