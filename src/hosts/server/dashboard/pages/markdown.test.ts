import { expect, test } from "vitest";
import { rendered } from "./markdown.ts";

test.each([
  ["**major** `a<b` <sub>id 1</sub>", "<p><strong>major</strong> <code>a&lt;b</code> <sub>id 1</sub></p>\n"],
  ["<!-- reeve:review -->\n### Approved", "<h3>Approved</h3>\n"],
  ["<details><summary>More</summary>\n\n</details>", "<details><summary>More</summary>\n</details>"],
  ["<details open>", "&lt;details open&gt;"],
  ["<!-- a --><b>b</b><!-- c -->", "&lt;!-- a --&gt;&lt;b&gt;b&lt;/b&gt;&lt;!-- c --&gt;"],
  ["a &lt;sub&gt; <i>", "<p>a &lt;sub&gt; &lt;i&gt;</p>\n"],
  [
    "[a](mailto:b) [c](https://forge.example/1)",
    '<p>[a](mailto:b) <a href="https://forge.example/1">c</a></p>\n',
  ],
  ["![a](https://forge.example/1)", '<p>!<a href="https://forge.example/1">a</a></p>\n'],
])("a comment is drawn with Reeve's own markup and no other: %s", (source, expected) => {
  expect(String(rendered(source))).toBe(expected);
});
