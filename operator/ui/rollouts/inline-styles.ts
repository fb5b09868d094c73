// xterm writes <style> elements and style attributes, which the page's policy forbids. The same rules are
// allowed through the CSS object model, so it is given a document whose elements go that way.

export function documentWithoutInlineStyles(): { document: Document; remove: () => void } {
  const sheets: CSSStyleSheet[] = [];

  function styleElement(): HTMLElement {
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    document.adoptedStyleSheets.push(sheet);
    return Object.defineProperty(document.createElement('template'), 'textContent', {
      set: (rules: string) => sheet.replaceSync(rules),
    });
  }

  function createElement(tag: string): HTMLElement {
    if (tag === 'style') return styleElement();
    const element = document.createElement(tag);
    const setAttribute = element.setAttribute.bind(element);
    element.setAttribute = (name, value) =>
      name === 'style' ? void (element.style.cssText = value) : setAttribute(name, value);
    return element;
  }

  return {
    document: new Proxy(document, {
      get(target, name) {
        const value: unknown = name === 'createElement' ? createElement : Reflect.get(target, name);
        return typeof value === 'function' ? value.bind(target) : value;
      },
    }),
    remove() {
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
    },
  };
}
