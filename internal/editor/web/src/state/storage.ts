export function recall<T>(storage: Storage, name: string, absent: T): T {
  try {
    return JSON.parse(storage.getItem(`kbd.${name}`) ?? "null") ?? absent;
  } catch {
    return absent;
  }
}

/** Reports whether the browser had room. If not, an older value doesn't linger. */
export function remember(storage: Storage, name: string, value: unknown): boolean {
  try {
    storage.setItem(`kbd.${name}`, JSON.stringify(value));
    return true;
  } catch {
    storage.removeItem(`kbd.${name}`);
    return false;
  }
}
