// prosemirror-markdown, with its default schema, parser and serializer.
import { state } from "./switches.mjs";
import { defaultMarkdownParser, defaultMarkdownSerializer, schema } from "prosemirror-markdown";

export function parse(source) {
  state.steps = 0;
  return defaultMarkdownParser.parse(source).toJSON();
}

export function serialize(document) {
  state.steps = 0;
  return defaultMarkdownSerializer.serialize(schema.nodeFromJSON(document));
}
