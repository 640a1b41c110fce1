/** An element's child elements. In a form with a field that is named "children", `form.children` is that field. */
export const childElementsOf = (parent: Element | null): Element[] =>
  parent ? [...Reflect.get(Element.prototype, "children", parent)] : [];
