export type QueryValues = Record<string, string | number | string[] | undefined>;

/** A list repeats its name. Empty values are left out. */
export function toQueryString(values: QueryValues): string {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    for (const item of [value ?? []].flat()) {
      if (item !== "") parameters.append(name, String(item));
    }
  }
  const text = parameters.toString().replaceAll("%3A", ":").replaceAll("%2C", ",");
  return text && `?${text}`;
}
