export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const DAY = 24 * 60 * MINUTE;

/** YYYY-MM-DD hh:mm, in the user's time zone. */
export function minuteOf(at: number | string): string {
  const date = new Date(at);
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE).toISOString().slice(0, 16).replace("T", " ");
}

/** YYYY-MM-DD, in the user's time zone. */
export function dayOf(at: number | string): string {
  return minuteOf(at).slice(0, 10);
}

export function ago(at: number | string, now: number | string): string {
  const age = new Date(now).getTime() - new Date(at).getTime();
  if (age < MINUTE) return "just now";
  if (age < 60 * MINUTE) return `${Math.floor(age / MINUTE)} min ago`;
  return age < 2 * DAY ? `${Math.floor(age / (60 * MINUTE))} h ago` : `${Math.floor(age / DAY)} days ago`;
}

/** A clock that nobody sets. `performance.now()` would load a module on each call of a hook. */
export const steadyMs = () => process.uptime() * SECOND;
