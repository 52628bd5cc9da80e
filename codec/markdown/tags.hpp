#pragma once
#include "codec/markdown/syntax/tags.hpp"
