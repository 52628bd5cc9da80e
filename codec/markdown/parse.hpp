#pragma once
#include "codec/markdown/read/parse.hpp"
