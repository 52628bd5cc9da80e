// cmark-gfm's own parser and CommonMark renderer as a codec: a real one that loses content.
#pragma once

#include <memory>

#include "codec/codec.hpp"

namespace markproof {

std::unique_ptr<Codec> make_stock_codec();

}  // namespace markproof
