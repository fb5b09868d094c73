/** A host must have a dot or a port, or be localhost. Docker takes any other first word for an account at its own registry. */
const REGISTRY = /^(localhost|[\w-]+(\.[\w-]+)+|[\w.-]+:\d+)(\/[a-z0-9]+([._-]+[a-z0-9]+)*)*$/;
const LOOPBACK = /^(localhost|127(\.\d+){3})[:/]/;

export function checkedRegistry(given = ''): string {
  const registry = given.replace(/\/$/, '');
  if (REGISTRY.test(registry)) return registry;
  throw new Error(
    `REGISTRY must be a host and a lower-case path, such as registry.example.com/rollyard, and not "${given}".`,
  );
}

/** As with Docker, only a registry on this machine may do without TLS. */
export function needsTls(reference: string): boolean {
  return !LOOPBACK.test(reference);
}
