// fast-check on strings of 1 to 12 tokens. Usage: node fast-check.mjs CASES
import * as fc from "fast-check";
import { roundTrip, tokens } from "./property.mjs";

const sources = fc.array(fc.constantFrom(...tokens), { minLength: 1, maxLength: 12 });
const property = fc.property(sources, (pieces) => roundTrip(pieces.join("")));
fc.assert(property, { numRuns: Number(process.argv[2]), seed: 1 });
