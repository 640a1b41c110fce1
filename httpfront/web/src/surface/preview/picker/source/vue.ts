import { maxComponents, type Origin } from "./origin";

interface VueComponent {
  type: { __file?: string; __name?: string; name?: string };
  parent?: VueComponent;
}

export function fromVue(element: Element): Origin | undefined {
  const { __vueParentComponent: nearest, __vnode: node } = element as {
    __vueParentComponent?: VueComponent;
    __vnode?: { ctx?: VueComponent };
  };
  if (!nearest) return undefined;
  const components = [];
  for (let at: VueComponent | undefined = nearest; at && components.length < maxComponents; at = at.parent) {
    const name = at.type.name ?? at.type.__name ?? /([^\\/]+)\.vue$/.exec(at.type.__file ?? "")?.[1];
    if (name) components.push({ name });
  }
  // What fills a slot was written in the component that passed it.
  const file = (node?.ctx ?? nearest).type.__file;
  return { source: file ? { file } : undefined, components };
}
