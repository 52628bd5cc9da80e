#pragma once
#include "codec/markdown/cmark/arena.hpp"
