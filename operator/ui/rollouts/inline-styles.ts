// xterm writes <style> elements and style attributes, which the page's policy forbids, and not all of it heeds
// `documentOverride`. The same rules are allowed through the CSS object model, so they are sent that way.

/** Lasts until the function that it returns is called. */
export function divertInlineStyles(): () => void {
  const create = document.createElement.bind(document);

  function styleElement(): HTMLElement {
    const sheet = new CSSStyleSheet();
    document.adoptedStyleSheets.push(sheet);
    return Object.defineProperty(create('template'), 'textContent', { set: sheet.replaceSync.bind(sheet) });
  }

  function otherElement(tag: string): HTMLElement {
    const element = create(tag);
    const setAttribute = element.setAttribute.bind(element);
    element.setAttribute = (name, value) =>
      name === 'style' ? void (element.style.cssText = value) : setAttribute(name, value);
    return element;
  }

  document.createElement = (tag: string) => (tag === 'style' ? styleElement() : otherElement(tag));
  return () => Object.assign(document, { createElement: create, adoptedStyleSheets: [] });
}
