#include "codec/confluence/write/fragments.hpp"
