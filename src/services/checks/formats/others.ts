// cargo test, Maven, RSpec, PHPUnit and dotnet test.
import { after, type Format, matching, STACK_LINE, sections, until, without } from './format.ts';

export const cargoTest: Format = (lines) =>
  sections(lines, /^---- (.+) stdout ----$/, /^failures:$/).map(({ heading: [, name = ''], body }) => {
    const panic = /^thread .* panicked at /;
    const said = after(body, panic);
    return {
      id: name.replace(/ \(line \d+\)$/, ''),
      test: name.split('::').at(-1),
      message: until(said.length ? said : body, /^(stack backtrace:|note: run with)/),
      trace: [...matching(body, panic), ...matching(body, STACK_LINE)],
    };
  });

const SUREFIRE = /^\[ERROR\] (?!Tests run)([\w.$]+)(\S*) .*Time elapsed.*<<< (?:FAILURE|ERROR)!/;

export const maven: Format = (lines) =>
  sections(lines, SUREFIRE, /^\[[A-Z]+\]/).map(({ heading: [, name = '', rest = ''], body }) => ({
    id: name + rest,
    test: name.split('.').at(-1),
    message: until(body, STACK_LINE),
    // A frame names its file without the folders, which the class's package gives.
    trace: body.flatMap((line) => {
      const [, method = '', place] = /^\s+at (?:\S*\/)?([\w.$<>]+)\((\w+\.\w+:\d+)\)/.exec(line) ?? [];
      return place ? [[...method.split('.').slice(0, -2), place].join('/')] : [];
    }),
    folders: ['src/main/java', 'src/test/java', 'src/main/kotlin', 'src/test/kotlin'],
  }));

export const rspec: Format = (lines) =>
  sections(until(after(lines, /^Failures:$/), /^Finished in /), /^ {2}\d+\) (.+)/).map(
    ({ heading: [, id = ''], body }) => ({
      id,
      test: id,
      message: until(body, /^\s+# \S+:\d+/).map((line) => line.replace('Failure/Error:', '')),
      trace: matching(body, /^\s+# /),
    }),
  );

export const phpunit: Format = (lines) =>
  sections(lines, /^There (?:was|were) \d+ (?:failure|error)s?:$/, /^(There (was|were) \d|FAILURES!|ERRORS!|--$)/)
    .flatMap(({ body }) => sections(body, /^\d+\) ([\w\\]+::(\w+)(?: with data set (?:#\d+|"[^"]*"))?)/))
    .map(({ heading: [, id = '', test], body }) => ({
      id,
      test,
      message: without(body, /\.php:\d+$|^@@ @@$/),
      trace: matching(body, /\.php:\d+$/),
    }));

export const dotnet: Format = (lines) =>
  sections(lines, /^ {2}Failed (.+) \[[^[\]]+\]$/, /^( {2}(Passed|Skipped) |Failed!)/).map(
    ({ heading: [, id = ''], body }) => ({
      id,
      test: id.split('(')[0]?.split('.').at(-1),
      message: until(after(body, /^\s+Error Message:/), /^\s+Stack Trace:/),
      trace: matching(body, STACK_LINE),
    }),
  );
