// schedule, by Daniel Bader, under the MIT licence. The tasks are model-written.
export const project = {
  language: 'python',
  source: 'schedule==1.2.2',
  install: ['pytz==2024.2'],
  test: 'python -m pytest -q',
  tasks: [
    {
      id: 'next-run-by-tag',
      kind: 'described',
      request: `Scheduler.get_next_run("reports") ignores the tag. With an hourly job tagged "reports" and an untagged job that runs every minute, it gives me the time of the minutely one.`,
      plant: [['schedule/__init__.py', 'return min(jobs_filtered).next_run', 'return min(self.jobs).next_run']],
      hidden: {
        'hidden_check.py': `from schedule import Scheduler

s = Scheduler()
s.every().day.do(print).tag("reports")
hourly = s.every().hour.do(print).tag("reports")
minutely = s.every().minute.do(print)
assert s.get_next_run("reports") == hourly.next_run
assert s.get_next_run() == minutely.next_run
assert s.get_next_run("other") is None
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'red-cancel',
      kind: 'red',
      request: 'The test suite fails and I have no idea why. Please fix it.',
      plant: [['schedule/__init__.py', 'isinstance(ret, CancelJob) or ret is CancelJob', 'isinstance(ret, CancelJob)']],
    },
    {
      id: 'hourly-at',
      kind: 'deep',
      request: `every().hour.at("15:40") should run at 15 minutes and 40 seconds past each hour, but the job's at_time comes out as 00:40:15. Daily jobs are fine.`,
      plant: [
        [
          'schedule/__init__.py',
          '            minute, second = time_values',
          '            second, minute = time_values',
        ],
      ],
      hidden: {
        'hidden_check.py': `from datetime import time

from schedule import every

assert every().hour.at("15:40").at_time == time(0, 15, 40)
assert every().hour.at(":20").at_time == time(0, 20, 0)
assert every().minute.at(":20").at_time == time(0, 0, 20)
assert every().day.at("15:40").at_time == time(15, 40)
assert every().day.at("01:02:03").at_time == time(1, 2, 3)
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'untag',
      kind: 'feature',
      request: `Job 需要一个 untag(*tags) 方法：从任务上去掉这些标签，不存在的标签直接忽略，并且像 tag() 一样返回任务本身。例如 job.tag("a", "b").untag("a", "z").tags 等于 {"b"}。`,
      spoken: 'zh',
      solution: [
        [
          'schedule/__init__.py',
          '    def to(self, latest: int):',
          `    def untag(self, *tags: Hashable):
        self.tags.difference_update(tags)
        return self

    def to(self, latest: int):`,
        ],
      ],
      hidden: {
        'hidden_check.py': `from schedule import Scheduler

s = Scheduler()
job = s.every().hour.do(print)
assert job.tag("a", "b").untag("a", "z").tags == {"b"}
assert job.untag() is job
job.tag("daily", 7).untag("b", 7)
assert job.tags == {"daily"}
assert s.get_jobs("b") == []
`,
      },
      check: 'python hidden_check.py',
    },
  ],
};
