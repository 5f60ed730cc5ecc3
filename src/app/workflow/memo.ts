/** Works a value out again only when one of the arguments is another than last time. */
export function memo<Arguments extends readonly unknown[], Value>(
  make: (...values: Arguments) => Value,
): (...values: Arguments) => Value {
  let last: { readonly values: Arguments; readonly value: Value } | undefined;
  return (...values) => {
    if (!last?.values.every((value, index) => value === values[index])) last = { values, value: make(...values) };
    return last.value;
  };
}
