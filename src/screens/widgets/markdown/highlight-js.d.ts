// highlight.js 10, which cli-highlight needs, declares no types for these entry points.
declare module 'highlight.js/lib/core' {
  const core: { registerLanguage(name: string, language: unknown): void };
  export default core;
}

declare module 'highlight.js/lib/languages/*' {
  const language: unknown;
  export default language;
}
