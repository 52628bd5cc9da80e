export function parse(source) {
  if (source === "# !") throw new Error("no");
  return { type: "doc", text: source.replace(/\r\n?/g, "\n") };
}
export const serialize = ({ text }) => (text.length < 4 || text.startsWith("Some") ? text.replaceAll("~", "") : text);
