// Rows of the benchmark's Markdown table.
export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function report(
  work: string,
  measured: number,
  unit: string,
  most: number,
  other?: [string, number],
) {
  const figure = (value: number) => `${value.toFixed(value < 10 ? 2 : 0)} ${unit}`;
  const judged = other ? measured / other[1] : measured;
  const cells = other
    ? [`${other[0]}: ${figure(other[1])}`, `${judged.toFixed(2)}×`, `≤ ${most}×`]
    : ["", "", `≤ ${most} ${unit}`];
  const verdict = judged <= most ? "met" : "**missed**";
  console.log(`| ${work} | ${figure(measured)} | ${cells.join(" | ")} | ${verdict} |`);
}
