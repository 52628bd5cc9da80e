#pragma once
#include "codec/markdown/syntax/front_matter.hpp"
