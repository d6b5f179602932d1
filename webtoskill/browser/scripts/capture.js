async function capture(options) {
  wish = { ...options, deadline: real.now() + options.seconds * 1000 };
  if (!(await settleLoad())) return JSON.stringify({ starved: true });
  const exploration = wish.explore ? { passes: 1, converged: true, truncated: false } : null;
  const html = await serialize(copy(document.documentElement));
  return JSON.stringify({ url: location.href, html, state: contentState(), partial, exploration });
}
Object.defineProperty(window, "__webtoskill", { value: { shared, capture } });
