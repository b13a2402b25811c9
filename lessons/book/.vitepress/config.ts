import { readFileSync } from "node:fs";
import { type DefaultTheme, defineConfig, type MarkdownRenderer } from "vitepress";
import { anchorOf } from "../../course/anchor.ts";
import { annotate } from "../annotate.ts";

const sidebar = JSON.parse(
  readFileSync(new URL("../.pages/contents.json", import.meta.url), "utf8"),
);

function nav(
  course: string,
  playground: string,
  labels: readonly string[],
): DefaultTheme.NavItem[] {
  const links = [course, "/source/", "/reference/command-line", playground];
  return links.map((link, index) => ({
    text: labels[index] ?? "",
    link,
    ...(link === playground && { target: "_blank" }),
  }));
}

/** Chinese has no spaces, so each pair of characters counts as a word. This also runs in the page. */
function tokenize(text: string): string[] {
  const words = text.match(/\p{sc=Han}+|[A-Za-z\d_]+/gu) ?? [];
  return words.flatMap((word) =>
    /^\p{sc=Han}{3}/u.test(word)
      ? Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2))
      : word,
  );
}

/** Vue would read `{{` in a page's text as the start of code. */
function keepBraces(md: MarkdownRenderer): void {
  for (const name of ["text", "code_inline"]) {
    const rule = md.renderer.rules[name];
    md.renderer.rules[name] = (...args) => (rule?.(...args) ?? "").replaceAll("{{", "&#123;&#123;");
  }
}

export default defineConfig({
  title: "Bridle",
  description: "A model proposes tool calls. Bridle decides what they may do.",
  srcDir: ".pages",
  cacheDir: "node_modules/.cache",
  head: [["link", { rel: "icon", href: "data:," }]],
  markdown: {
    anchor: { slugify: anchorOf },
    config: (md) => md.use(annotate).use(keepBraces),
  },
  vite: { build: { chunkSizeWarningLimit: 2_000 } },
  themeConfig: {
    nav: nav("/course", "/playground.html", ["Course", "Source", "Manual", "Playground"]),
    sidebar,
    // Each page names its own next one, and only the course has a Chinese twin.
    docFooter: { prev: false, next: false },
    i18nRouting: false,
    search: {
      provider: "local",
      options: {
        // A file is found by its name. Its code is on the kernel's pages already.
        _render: (source, env, md) =>
          md.render(env.relativePath.startsWith("source/") ? source.split("~~~")[0] : source, env),
        miniSearch: { options: { tokenize }, searchOptions: { combineWith: "AND" } },
        locales: {
          zh: {
            translations: {
              button: { buttonText: "搜索", buttonAriaLabel: "搜索" },
              modal: {
                noResultsText: "没有找到",
                resetButtonTitle: "清空",
                backButtonTitle: "关闭搜索",
                displayDetails: "显示详情",
                footer: { selectText: "选择", navigateText: "切换", closeText: "关闭" },
              },
            },
          },
        },
      },
    },
  },
  locales: {
    root: { label: "English", lang: "en" },
    zh: {
      label: "简体中文",
      lang: "zh-Hans",
      description: "模型提出工具调用，Bridle 决定它们能做什么。",
      themeConfig: {
        nav: nav("/zh/course", "/playground.html?lang=zh", ["课程", "源码", "手册", "演练场"]),
        outline: { label: "本页内容" },
        sidebarMenuLabel: "目录",
        returnToTopLabel: "回到顶部",
        darkModeSwitchLabel: "外观",
        langMenuLabel: "切换语言",
      },
    },
  },
});
