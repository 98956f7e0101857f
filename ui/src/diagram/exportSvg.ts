import { saveFile } from "../view/saveFile";

const PAINT = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "opacity",
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
];

/** Saves a drawing with its styles written into it, so that it looks the same anywhere. */
export function exportSvg(drawing: SVGSVGElement, name: string): void {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const originals = drawing.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((element, index) => {
    const style = getComputedStyle(originals.item(index));
    for (const property of PAINT) element.setAttribute(property, style.getPropertyValue(property));
    element.removeAttribute("class");
  });
  copy.querySelectorAll("[role=link]").forEach((link) => link.remove());
  copy.setAttribute("width", String(drawing.viewBox.baseVal.width));
  copy.setAttribute("height", String(drawing.viewBox.baseVal.height));
  copy.querySelector("rect")?.setAttribute("fill", getComputedStyle(drawing).getPropertyValue("--sunken"));
  saveFile(`${name}.svg`, new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
}
