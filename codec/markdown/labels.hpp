#pragma once
#include "codec/markdown/syntax/labels.hpp"
