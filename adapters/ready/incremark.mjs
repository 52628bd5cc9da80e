// The streaming parser of incremark, with GFM and math. Its completed blocks are its segments.
import { createIncremarkParser } from "@incremark/core";
import { withoutPositions } from "./support.mjs";

export function openStream() {
  const parser = createIncremarkParser({ gfm: true, math: true });
  return {
    push: (/** @type {string} */ chunk) => withoutPositions(parser.append(chunk).ast),
    end: () => withoutPositions(parser.finalize().ast),
    segmentEnds: () => parser.getCompletedBlocks().map((block) => block.endOffset),
  };
}
