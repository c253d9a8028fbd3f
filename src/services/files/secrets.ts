import fs from 'node:fs';
import path from 'node:path';

const SECRET_NAMES = [
  /^\.env(rc)?([._-].*)?$/,
  /\.env$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)/,
  /\.(pem|key|p12|pfx|ppk|jks|keystore)$/,
  /^[._](netrc|npmrc|pypirc|pgpass|git-credentials)$/,
  /^credentials(\.json)?$/,
];
const TEMPLATE_NAME = /[._-](example|sample|template|dist)$/;
const PRIVATE_KEY_HEADER = /^\s*-----BEGIN [A-Z ]*PRIVATE KEY/;

export function hasSecretName(file: string): boolean {
  const name = path.basename(file).toLowerCase();
  return !TEMPLATE_NAME.test(name) && SECRET_NAMES.some((pattern) => pattern.test(name));
}

/** True for files that usually hold credentials, and for a private key under any name. */
export function isSecretFile(file: string): boolean {
  return hasSecretName(file) || isPrivateKey(firstBytes(file));
}

export function isPrivateKey(text: string): boolean {
  return PRIVATE_KEY_HEADER.test(text);
}

function firstBytes(file: string): string {
  if (!fs.statSync(file).isFile()) return '';
  const descriptor = fs.openSync(file, 'r');
  try {
    const bytes = Buffer.alloc(64);
    return bytes.toString('latin1', 0, fs.readSync(descriptor, bytes));
  } finally {
    fs.closeSync(descriptor);
  }
}
