// What memory knows of words. The tables are fixed, so that the same text always gives the same terms.

const words = (text: string) => text.trim().split(/\s+/);
const groups = (text: string) => text.split(/[,\n]/).map(words);

/** Each group is one thing, under its first name. */
export const SAME_WORDS = groups(
  `postgres postgresql pgsql psql pg, mongodb mongo, kubernetes k8s, javascript js, typescript ts, node nodejs, golang go-lang
  react reactjs, vue vuejs, python py python3, sqlite sqlite3, database db dbs, repository repo repos, production prod
  configuration config configs, documentation docs, environment env envs, application app apps, identifier id ids
  dependency deps, directory dir folder folders, license licence licences, color colour colours, build built, write wrote written
  run ran, keep kept, send sent, make made, take took taken, pay paid, break broke broken, choose chose chosen, lead led
  hold held, child children, person people, index indices`,
);

/** Words that often stand for each other in talk about software. */
export const RELATED_WORDS = groups(
  `deploy release ship rollout publish, error exception crash failure fail bug, delete remove erase drop purge
  store save persist keep, auth authentication login signin, secret password credential key token, limit cap maximum quota
  large big size, incident outage downtime, alert alarm page notify, approve review signoff, revert undo rollback
  own maintain administer responsible manage lead, library package dependency, backup snapshot copy replica
  expire timeout lifetime, date time timestamp, price money amount cost, test spec, format style lint, host serve
  email mail, cache memoize, speed fast slow latency performance, start launch startup boot, user customer client
  install setup, change alter modify edit update, contact reach ask, fetch load read import, ram memory`,
);

/** Says nothing of what a sentence is about. */
export const FUNCTION_WORDS = new Set(
  words(`a an and any are as at be been being by can cannot could do does did don doesn for from had has have how i if in into
  is isn it its me my of on or our ours please shall should so that the their them then there these this those to us via was
  we were what when where which while who whom whose why will with within without would you your must may might not no never
  nor always only also too very just now still again here about above below after before over under through between during
  each every all both some such than but because up down out off per more most much many other own same anything anyone
  something nothing whoever longer instead currently anymore he she his her they let lets ll ve re hi hello hey thanks thank
  ok okay yes از به با در را که و این آن است هست برای تا یا هم هر چه کی کجا چی آیا ما من میشود میشوند شود شد بود سلام`),
);

/** Common in any request about code, so that sharing one says little. */
export const COMMON_WORDS = words(
  `add make use create write read run fix change update remove show explain check get set put go come take give need want know
  see look find work call handle implement try tell file function method class variable code line list value name string
  number type new old first last one two three thing way time case result error test data project application good store missing empty
  return`,
);

export const AUXILIARIES = new Set(
  words('is are was were must should can cannot may will shall has have had does do isn aren doesn don'),
);

export const PERSIAN_COPULA = /^(است|هست|میباشد)$/;

export const VERBS = words(
  `use run listen live depend call talk need require store save keep send receive publish consume read write own maintain
  manage handle host serve deploy build generate render import export expire time default support allow reject accept
  rely go come arrive work prefer follow contain include extend wrap replace return hold carry connect point belong
  report lead fail crash raise trigger move switch migrate change rename upgrade start stop mean stand take cost produce`,
);

/** Of these a thing has one, so a new value replaces the old. */
export const ATTRIBUTES = words(
  `port version branch name manager region timeout limit owner lead maintainer database framework language format url address
  host domain size threshold provider deadline path directory runner license model level theme server zone timezone engine`,
);

/** The same, for what a thing does, and for what is done to it. */
export const SINGLE_ACTIVE = words('listen live expire default');
export const SINGLE_PASSIVE = words('host own maintain lead store keep write locate set base name pin schedule manage');

/** These take several numbers at once, as in "supports Node 20". */
export const LISTING_VERBS = words('support return accept contain include use need require fail fix has have');
