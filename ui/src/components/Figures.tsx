/** A bar beside a figure, to compare it with the others of its column. */
export function Meter({ value, most }: { value: number | null; most: number }) {
  return (
    <span className="meter" aria-hidden>
      <i style={{ width: `${most > 0 ? (100 * (value ?? 0)) / most : 0}%` }} />
    </span>
  );
}

export function Sparkline({ values }: { values: number[] }) {
  const most = Math.max(...values, 1);
  const last = values.length - 1;
  const points = values.map((value, index) => `${index},${(21 - (20 * value) / most).toFixed(1)}`).join(" ");
  return (
    <svg className="sparkline" viewBox={`0 0 ${Math.max(last, 1)} 22`} preserveAspectRatio="none" aria-hidden>
      <polygon points={`0,22 ${points} ${last},22`} />
      <polyline points={points} />
    </svg>
  );
}
