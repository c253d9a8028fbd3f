import type { Command } from 'commander';
import type { Options } from '../options.ts';

export function addAuth(auth: Command, options: () => Options): void {
  const load = () => import('../commands/auth.ts');
  auth
    .command('key', { isDefault: true })
    .description('take a key for the endpoint, typed or piped, check it and keep it')
    .action(async () => (await load()).enterKey(options()));
  auth
    .command('sign-in')
    .description("sign in to the endpoint's gateway, with a code in a browser")
    .requiredOption('--issuer <url>', 'the OpenID provider')
    .requiredOption('--client-id <id>', 'a public client that may use the device flow')
    .option('--scope <scopes>', 'what to ask for', 'openid offline_access')
    .action(async (own) => (await load()).signInToGateway(own, options()));
  auth
    .command('status')
    .description('which endpoints have a key or a sign-in, and where that is')
    .action(async () => (await load()).listCredentials(options()));
  auth
    .command('remove')
    .description("delete the endpoint's key or sign-in")
    .action(async () => (await load()).removeCredential(options()));
}

export function addProfiles(profiles: Command, options: () => Options): void {
  const load = () => import('../commands/profiles.ts');
  profiles
    .command('list', { isDefault: true })
    .description('* marks the one in use')
    .action(async () => (await load()).listProfiles(options()));
  profiles
    .command('add <name>')
    .description('name the endpoint that --provider, --base-url and --model give')
    .action(async (name) => (await load()).addProfile(name, options()));
  profiles
    .command('use [name]')
    .description('make one the default; with no name, none')
    .action(async (name) => (await load()).useProfile(name, options()));
  profiles
    .command('remove <name>')
    .description('forget one')
    .action(async (name) => (await load()).removeProfile(name, options()));
}
