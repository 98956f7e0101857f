import { lazy, Suspense } from "react";
import { Loaded, Loading } from "../components/States";
import type { Overlay } from "./overlay";
import { useDiagram } from "./useDiagram";

const Canvas = lazy(() => import("./Canvas"));

export function RouteDiagram({ hash, overlay }: { hash: string; overlay: Overlay }) {
  return (
    <Suspense fallback={<Loading />}>
      <Loaded query={useDiagram(hash)}>{(diagram) => <Canvas diagram={diagram} overlay={overlay} />}</Loaded>
    </Suspense>
  );
}
