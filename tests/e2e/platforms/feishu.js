// A wiki page as Feishu draws it: the tree and the body both mount only what is on screen.
const ROW = 40;
const BLOCK = 60;

function virtualList(box, height, items, draw) {
  const show = () => {
    const all = items();
    const first = Math.max(0, Math.floor(box.scrollTop / height) - 1);
    const shown = all.slice(first, first + Math.ceil(box.clientHeight / height) + 2);
    const below = all.length - first - shown.length;
    draw(`<div style="height:${first * height}px"></div>${shown.join("")}<div style="height:${below * height}px"></div>`);
  };
  box.addEventListener("scroll", () => requestAnimationFrame(show));
  show();
  return show;
}

function showTree(nodes) {
  const box = document.querySelector(".workspace-scroll-area");
  const open = new Set();
  const rows = (list, level) =>
    list.flatMap(({ token, title, children }) => {
      const arrow = "workspace-tree-view-node-expand-arrow";
      const control = children ? `<span class="${arrow} ${open.has(token) ? "" : `${arrow}--collapsed`}" data-token="${token}">▸</span>` : "";
      return [
        `<div style="height:${ROW}px" data-node-uid="level=${level}&rootNodeId=TOC-ROOT&wikiToken=${token}">${control}
         <span class="workspace-tree-view-node-content">${title}</span></div>`,
        ...(open.has(token) ? rows(children, level + 1) : []),
      ];
    });
  const show = virtualList(box, ROW, () => rows(nodes, 1), (html) => (box.innerHTML = html));
  box.onclick = ({ target }) => {
    if (target.dataset.token) setTimeout(() => (open.delete(target.dataset.token) || open.add(target.dataset.token), show()), 50);
  };
}

async function start() {
  document.cookie = `session=guest; domain=${location.hostname.split(".").slice(-2).join(".")}; path=/`;
  const { title, blocks, tree, model, later } = await (await fetch(`/space/api${location.pathname}`)).json();
  document.title = `\u200b\u2061${title} - 飞书云文档`;
  document.body.innerHTML = `${tree ? '<div class="workspace-scroll-area"></div>' : ""}
    <div id="mainBox"><div class="bear-web-x-container"><div class="page-main-item editor">
    <div class="block docx-page-block" data-block-type="page" data-record-id="root"><div class="page-block root-block">
    <div class="page-block-header"><h1 class="page-block-content"><div class="ace-line">${title}\u200b</div></h1></div>
    <div class="render-unit-wrapper"></div></div></div>
    <div class="global-like-wrap">真诚点赞，手留余香</div><div class="docx-global-comment">全文评论</div></div></div></div>`;
  if (tree) showTree(tree);
  const body = document.querySelector(".render-unit-wrapper");
  virtualList(document.querySelector(".bear-web-x-container"), BLOCK, () => blocks, (html) => (body.innerHTML = html));
  if (later) setTimeout(() => (document.querySelector(later.selector).innerHTML = later.html), 1000);
  if (model) {
    const rootBlockModel = { ...model, children: [{ snapshot: { type: "pending" } }] };
    window.PageMain = { blockManager: { rootBlockModel } };
    setTimeout(() => (rootBlockModel.children = model.children), 300);
  }
}

start();
