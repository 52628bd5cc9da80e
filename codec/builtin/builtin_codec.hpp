// markproof's own codec, behind the interface that rules use.
#pragma once

#include <memory>

#include "codec/codec.hpp"

namespace markproof {

std::unique_ptr<Codec> make_builtin_codec();

}  // namespace markproof
