export const n = (count: number) => count.toLocaleString("zh");
export const decimal = (value: number) =>
  value.toLocaleString("zh", Math.abs(value) < 1 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 4 });
