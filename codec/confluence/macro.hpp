#include "codec/confluence/model/macro.hpp"
