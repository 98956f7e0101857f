import { X } from "lucide-react";

export function Chip({ name, value, onRemove }: { name: string; value: string; onRemove: () => void }) {
  return (
    <span className="chip">
      <span className="clip" title={value}>
        {name}: <span className="strong">{value}</span>
      </span>
      <button className="button quiet" aria-label={`Remove the filter ${name}: ${value}`} onClick={onRemove}>
        <X />
      </button>
    </span>
  );
}
