// isodate, by Gerhard Weis and contributors, under the BSD 3-Clause licence. The tasks are model-written.
export const project = {
  language: 'python',
  source: 'isodate==0.7.2',
  test: 'python -m pytest -q',
  tasks: [
    {
      id: 'negative-offset-minutes',
      kind: 'described',
      request: `parse_tzinfo("-03:30") devuelve un desfase de -2:30 en vez de -3:30. Con "+05:30" y con "-03:00" funciona bien. ¿Puedes arreglarlo?`,
      spoken: 'es',
      plant: [
        [
          'src/isodate/isotzinfo.py',
          'FixedOffset(tzsign * tzhour, tzsign * tzmin, tzname)',
          'FixedOffset(tzsign * tzhour, tzmin, tzname)',
        ],
      ],
      hidden: {
        'hidden_check.py': `from datetime import timedelta

from isodate import parse_time, parse_tzinfo

for text, minutes in [("-03:30", -210), ("+05:30", 330), ("-03:00", -180), ("-0045", -45)]:
    assert parse_tzinfo(text).utcoffset(None) == timedelta(minutes=minutes), text
assert parse_time("10:00-09:30").utcoffset() == timedelta(minutes=-570)
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'fractional-hours',
      kind: 'deep',
      request: `parse_time misreads a decimal hour: parse_time("10.25") should be 10:15, but I get 10:25.`,
      plant: [['src/isodate/isotime.py', 'minute = (hour - int(hour)) * 60', 'minute = (hour - int(hour)) * 100']],
      hidden: {
        'hidden_check.py': `from datetime import time

from isodate import parse_time

assert parse_time("10.51") == time(10, 30, 36)
assert parse_time("07,125") == time(7, 7, 30)
assert parse_time("23.0001") == time(23, 0, 0, 360000)
assert parse_time("10:30.5") == time(10, 30, 30)
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'total-months',
      kind: 'feature',
      request: `给 Duration 加一个 total_months() 方法，返回年和月合计的月数（一年算 12 个月），天数和时间部分忽略不计。例如 Duration(years=2, months=3, days=40).total_months() 等于 27。`,
      spoken: 'zh',
      solution: [
        [
          'src/isodate/duration.py',
          '    def totimedelta(',
          `    def total_months(self):
        return self.years * 12 + self.months

    def totimedelta(`,
        ],
      ],
      hidden: {
        'hidden_check.py': `from isodate import Duration, parse_duration

assert Duration(years=2, months=3, days=40).total_months() == 27
assert Duration(days=400).total_months() == 0
assert Duration(years=1, months=14).total_months() == 26
assert parse_duration("-P1Y2M").total_months() == -14
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'is-valid-date',
      kind: 'across',
      request: `Add is_valid_date(text) to isodates.py: True if parse_date accepts the text, False if it raises ValueError, so "2024-02-29" is valid and "2023-02-29" is not. Export it from the package too, so that "from isodate import is_valid_date" works.`,
      solution: [
        [
          'src/isodate/isodates.py',
          '',
          `

def is_valid_date(text):
    try:
        parse_date(text)
    except ValueError:
        return False
    return True
`,
        ],
        [
          'src/isodate/__init__.py',
          'import date_isoformat, parse_date\n',
          'import date_isoformat, is_valid_date, parse_date\n',
        ],
      ],
      hidden: {
        'hidden_check.py': `from isodate import is_valid_date, isodates

assert is_valid_date is isodates.is_valid_date
for text in ("2024-02-29", "1985-W15-5", "19850412"):
    assert is_valid_date(text) is True, text
for text in ("2023-02-29", "yesterday", "", "2020-13-01"):
    assert is_valid_date(text) is False, text
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'test-month-lengths',
      kind: 'test',
      request: `max_days_in_month in isodate.duration has no tests of its own. Write tests/test_month_lengths.py to check that February has 29 days in 2024 and 2000, and 28 in 2023 and 1900.`,
      file: 'tests/test_month_lengths.py',
      run: 'python -m pytest -q tests/test_month_lengths.py',
      mutant: [['src/isodate/duration.py', '((year % 100) != 0) and ((year % 4) == 0)', '((year % 4) == 0)']],
      solution: [
        [
          'tests/test_month_lengths.py',
          '',
          `from isodate.duration import max_days_in_month


def test_february():
    assert [max_days_in_month(year, 2) for year in (2024, 2000, 2023, 1900)] == [29, 29, 28, 28]
`,
        ],
      ],
    },
  ],
};
