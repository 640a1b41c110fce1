export const n = (count: number) => count.toLocaleString("pt");
export const decimal = (value: number) =>
  value.toLocaleString("pt", Math.abs(value) < 1 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 4 });
export const counted =
  (one: string, many = `${one}s`) =>
  (count: number) =>
    `${count} ${count === 1 ? one : many}`;
export const arquivos = counted("arquivo");
